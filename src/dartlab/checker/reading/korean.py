"""Korean particles and verb endings."""

import re
from functools import lru_cache

PARTICLE = re.compile(
    r"(?:에서|에게|부터|까지|으로서?|로서?|만큼|처럼|이랑|[에와과만씩쯤들랑])?(?:부터|[의은는도만])?"
    r"|들?[이가을를]|상(?:의|으로는?)?|엔|에선|으?론|향|마저|조차|밖에|이?야말로|만으로|만[이을]|짜리|뿐"
    r"|뿐?(?:이었|였|이)?(?:다|다는|다고|다면|고|고요|며|지만|는데|으나|나|으며|던|어서|어요|습니다|므로"
    r"|으므로|기|음|죠|지요"
    r"|네요|라서|라|라는|라고|라면|란|면|군요|요|에요|자|으니|니|는지|거든요|답니다)"
    r"|뿐?입니다만?|입니까|인데[요도]?|인|임|임을|임에도|예요|여서|인가요?|일까요?|인지|일|야|이야"
)
# Narrow on purpose: 센서, 타이어 and 광고 end as verbs can, and a noun taken for a verb raises no doubt.
_PAST = "".join(map(chr, range(ord("가") + 20, ord("힣"), 28)))  # the syllables that end in ㅆ
_STEM = "하되리치지우키없않받들내오가보주좋같높낮많크두르늘줄넘맞적작끌입돌"
VERB_ENDING = re.compile(
    r"(?:[며게히듯죠된될할져워려쳐겨돼뤄듭됨쁜큰낸둔]|..[한해함운른린친난]|지만|므로|도록|니까|기에"
    rf"|[{_PAST}]\w+"
    rf"|[{_STEM}이니는한된인진린른][다]|[{_STEM}이다라](?:고|면|던|는)|[{_STEM}으]니"
    r"|[되들없입끌벌늘줄넘적]어|[높낮많좋같않받맞작돌]아|하[여지기자]|되[지기]"
    r"|[어아여해워려져쳐면래돼와내라커]서|[어아해]도|[어아]선|[는은인한]데|으[나면]|[어아에예해네군데든]요"
    r"|.[나기드]는"
    r"|[입높낮많적좋같않받작넓깊잡맞넘찍쌓남얻겪]은)$"
)
_ENDS_NOUNS_TOO = frozenset("상자기음임일인라야요나니")


@lru_cache(maxsize=4096)
def is_particle(ending: str) -> bool:
    return bool(PARTICLE.fullmatch(ending))


@lru_cache(maxsize=8192)
def ends_as_a_verb(word: str) -> bool:
    return bool(VERB_ENDING.search(word))


@lru_cache(maxsize=8192)
def particle_ending(letters: str) -> str:
    """For a word that we do not know: the longest ending that is seldom part of a noun."""
    endings = (letters[cut:] for cut in range(len(letters)))
    return next((each for each in endings if each not in _ENDS_NOUNS_TOO and PARTICLE.fullmatch(each)), "")
