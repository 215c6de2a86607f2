"""An English direction word that is tacked on to a figure: "$5B, a slight decline", "31.6% (up)"."""

from collections.abc import Iterator
from itertools import dropwhile

from dartlab.checker.reading.bases import Baseline
from dartlab.checker.reading.bearings import Figures, is_of_the_filings
from dartlab.checker.reading.claims import Bearing, Claim, Context, Subject
from dartlab.checker.reading.neighbours import (
    MOVES,
    NEIGHBOURS,
    SCOPES,
    SKIPPABLE,
    at,
    has_any,
    is_hedged,
    words,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.ways import way

POINTING_BACK = words("That That's That’s This")
_ARTICLES = words("a an another")
_LINKS = words("which that is was marks marked marking represents represented representing also still")
_PARTICLES = words("up down")
_ADJECTIVES = words("plain just period numbered")
_BREAKS = words("comma open stop and")
_AFTER_A_FIGURE = SKIPPABLE | SCOPES | words("period at of open close per_share diluted")
_CLOSING = words("comma close stop aside cite") | {""}
_LONGEST = 6  # tokens before the word, and after it
_MOST = 4  # in one sentence


def appositions(
    tokens: list[Token], figures: Figures, baselines: list[Baseline], used: set[int], context: Context
) -> Iterator[Bearing]:
    """`used` holds the starts of the direction words that are checked already, and gets these too."""
    free = [
        index
        for index, token in enumerate(tokens)
        if token.kind in MOVES and not token.korean and token.start not in used
    ]
    for index in free[:_MOST] if free and is_of_the_filings(context) and not is_hedged(tokens) else ():
        first, end = _start(tokens, index), _end(tokens, index)
        if first < 0 or end < 0:
            continue
        meant = _meant(tokens, first, figures) if first else context.last_claims[-NEIGHBOURS:]
        base = next((each.named for each in baselines if first <= each.start < end), None)
        if meant and all(map(_is_a_level, meant)):
            used.add(tokens[index].start)
            yield _bearing(tokens[index], [claim.subjects[0] for claim in meant], base)


def _start(tokens: list[Token], index: int) -> int:
    """Of the phrase, or -1 if it says more than the way: "despite a decline", "and then fell"."""
    word, first = tokens[index], index
    while first and index - first < _LONGEST and tokens[first - 1].kind not in _BREAKS:
        first -= 1
    lead = tokens[first + (first == 0) : index]
    is_apart = at(tokens, first - 1).kind in _BREAKS if first else tokens[0].text in POINTING_BACK
    article = next((position for position, token in enumerate(lead) if token.text in _ARTICLES), None)
    if article is not None:
        is_bare = all(token.kind in _ADJECTIVES for token in lead[article + 1 :])
        is_bare = is_bare and at(tokens, first - 1).kind != "and"
    else:  # a verb may tell of a later year, unless it names its base
        is_bare = word.text in _PARTICLES or word.text.endswith("ing") or at(tokens, index + 1).baseline
    is_linked = all(token.text in _LINKS or _is_an_adverb(token) for token in lead[:article])
    return first if is_apart and is_bare and is_linked else -1


def _end(tokens: list[Token], index: int) -> int:
    """Of the phrase, or -1 if the word has a subject or a figure of its own: "a decline in China"."""
    for position in range(index + 1, index + _LONGEST):
        token = at(tokens, position)
        if token.kind in _CLOSING or token.text == "that":
            return position
        is_a_base = token.baseline and token.kind in {"glue", "period"}
        if not (is_a_base or token.kind in {"from", "against"} or _is_an_adverb(token)):
            break
    return -1


def _is_an_adverb(token: Token) -> bool:
    return token.kind == "just" or (token.text.endswith("ly") and token.text != "previously")


def _meant(tokens: list[Token], first: int, figures: Figures) -> list[Claim]:
    """The figure before the phrase, with those of its own phrase or series."""
    before = [(draft, claim) for draft, claim in figures if draft.index < first][-NEIGHBOURS:]
    if not before or not _is_a_level(before[-1][1]):
        return []
    last, subject = before[-1][0], before[-1][1].subjects[0]
    between = dropwhile(lambda token: token.kind in _AFTER_A_FIGURE, tokens[last.tail : first])
    if not all(token.kind in _BREAKS for token in between):
        return []
    return [
        claim
        for draft, claim in before
        if not has_any(tokens[draft.index : last.index], ("comma", "and", "stop"))
        or (_is_a_level(claim) and claim.subjects[0].metric == subject.metric)
    ]


def _is_a_level(claim: Claim) -> bool:
    subject = claim.subjects[0] if len(claim.subjects) == 1 else Subject()
    is_plain = claim.operation == "level" and not (claim.unknown or claim.exempt or claim.doubt)
    return bool(is_plain and subject.company and subject.metric and subject.when and subject.when.year)


def _bearing(word: Token, subjects: list[Subject], base: Subject | None) -> Bearing:
    whens = sorted({each.when for each in subjects if each.when}, key=lambda when: when.order)
    if base is None and len(whens) == 2:
        base = Subject(when=whens[0])
    return Bearing(
        word.start,
        word.end,
        way(word),
        is_merit=word.kind in {"better", "worse"},
        ranks=False,
        metrics=tuple(dict.fromkeys(each.metric for each in subjects if each.metric)),
        companies=tuple(each.company for each in subjects if each.company),
        names_company=False,
        whens=tuple(whens[-1:]),
        usual=None,
        scopes=tuple(dict.fromkeys(each.scope for each in subjects)),
        base=base,
    )
