"""Korean particles and verb endings."""

import re
from functools import lru_cache

PARTICLE = re.compile(
    r"(?:에서|에게|부터|까지|으로서?|로서?|만큼|처럼|이랑|[에와과만씩쯤들랑])?(?:부터|[의은는도만])?"
    r"|들?[이가을를]|상(?:의|으로는?)?|엔|에선|으?론|향|마저|조차|밖에|이?야말로|만으로|만[이을]|짜리|뿐"
    r"|뿐?(?:이었|였|이)?(?:다|다는|다고|다면|고|고요|며|지만|는데|으나|나|으며|던|어서|어요|습니다|므로"
    r"|으므로|기|음|죠|지요"
    r"|네요|라서|라|라는|라고|라면|란|면|군요|요|에요|자|으니|니|는지|거든요|답니다)"
    r"|[은는이가]요|이?나마|이?라도|이?었?는데[도요]|였는데[도요]|이?었음|였음|(?:이었|였)다가|이?었?죠|이?래요?|이?라는데|이?잖아요?|이?거든"
    r"|이?었어도?|였어도?|이?었[고지]요?|이?네|이?지|이?더라(?:고요?)?|이?더군요|이?란다|이?랍니다|이?라니요?|뿐이었는데도|이?기도|이?오니|이?옵니다|이?니까요?|이?긴|이?지만요|인데다"
    r"|뿐?입니다만?|입니까|인데도?요?|인|임|임을|임에도|예요|여서|인가요?|일까요?|인지|일|야|이야"
)
# Narrow on purpose: 센서, 타이어 and 광고 end as verbs can, and a noun taken for a verb raises no doubt.
_PAST = "".join(map(chr, range(ord("가") + 20, ord("힣"), 28)))  # the syllables that end in ㅆ
_PRESENT = "".join(map(chr, range(ord("가") + 4, ord("힣"), 28))).replace("혼", "")  # in ㄴ; 혼다 is Honda
_STEM = "하되리치지우키없않받들내오가보주좋같높낮많크두르늘줄넘맞적작끌입돌"
VERB_ENDING = re.compile(
    r"(?:[며게히듯죠된될할져워려쳐겨돼뤄듭됨쁜큰낸둔]|..[한해함운른린친난]|.힌|[하으]신|지만|므로|도록|니까|기에"
    rf"|[{_PAST}]\w+|[{_PRESENT}]다|면서도|서야|커녕|더니|더라도|길래"
    rf"|[{_STEM}이니는한된인진린른][다]|[{_STEM}이다라](?:고|면|던|는)|[{_STEM}으나]니"
    r"|[되들없입끌벌늘줄넘적]어|[높낮많좋같않받맞작돌]아|하[여지기자]|되[지기]"
    r"|[어아여해워려져쳐면래돼와내라커써]서|[어아해]도|[어아]선|[는은인한]데|으[나면]|[어아에예해네군데든]요"
    r"|.[나기드]는|[웃밑]도는|느라|.던|..[옴감줌냄듬]|.[긴]|[^수필중개주소가]요|수록|려고|다가|거든|잖아|[아어여해]야|고[도는서]"
    r"|[입높낮많적좋같않받작넓깊잡맞넘찍쌓남얻겪]은)$"
)
_ENDS_AS_A_NOUN = re.compile(
    r"(?:[웨케이디토코투]어|[리시피니디]아|[광재창잔사최보신금원참출입]고|[센부순문적고역획]서|[프메슬]라|[차이]나|[베메기이]타"
    r"|[엔매사부마증촉추]진|[솔슐그]린)$"
)
_VERB_LIKE = re.compile(r"(?:[고아어진린친긴낸든쓴맨]|[어아]나|[나가라와워]서|[어아]\w은|^\w[은는]|나면)$")
_FOREIGN = re.compile(
    r"^[라-맇]|[웨그느드르므브스즈츠트프흐네데레메베에체테페헤넥넷덴델렉렌멘벤벨센셀엔엘젠텍텐텔펜펙티디터퍼머더러버샤쇼팜뱅씨]"
)
_NIEUN, _RIEUL = 4, 8  # as the last sound of a syllable
_KHIEUKH = 15  # as the first
_ENDS_NOUNS_TOO = frozenset("상자기음임일인라야요나니네지래")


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


def _final(syllable: str) -> int:
    return (ord(syllable) - ord("가")) % 28 if "가" <= syllable <= "힣" else 0


@lru_cache(maxsize=8192)
def may_be_a_verb(word: str, *, governed: bool) -> bool:
    """For a word that we do not know. After an object or a place, more endings are enough."""
    if _ENDS_AS_A_NOUN.search(word):
        return False
    if len(word) > 1 and _VERB_LIKE.search(word):
        return True
    return governed and (
        word[-1] in "고아어여타서나라던며진린친킨긴낸든쓴온난운"
        or (len(word) == 1 and _final(word) in (_NIEUN, _RIEUL))
    )


@lru_cache(maxsize=4096)
def is_adnominal(word: str) -> bool:
    """A verb that leads on to a noun: 달했던, 기록한, 늘어난, 넘는."""
    return (
        word.endswith("던")
        or word in {"번", "낸"}
        or (ends_as_a_verb(word) and _final(word[-1]) == _NIEUN and word[-1] not in "면만")
    )


def points_ahead(word: str) -> bool:
    """늘어날 것이다 is a forecast, and 늘어난 것이다 is not."""
    return _final(word[-1]) == _RIEUL


@lru_cache(maxsize=4096)
def sounds_foreign(word: str) -> bool:
    """Whether it has a syllable that Sino-Korean nouns lack, as most names and products do: 르노, 배터리."""
    return bool(_FOREIGN.search(word)) or any(
        syllable != "쾌" and (ord(syllable) - ord("가")) // 588 == _KHIEUKH for syllable in word
    )
