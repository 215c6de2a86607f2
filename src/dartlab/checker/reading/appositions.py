"""An English direction word that is tacked on to a figure: "$5B, a slight decline", "31.6% (up)"."""

from collections.abc import Iterator
from itertools import dropwhile

from msgspec.structs import replace

from dartlab.checker.reading.bases import Baseline
from dartlab.checker.reading.bearings import Figures, is_of_the_filings
from dartlab.checker.reading.claims import Bearing, Claim, Context, Subject
from dartlab.checker.reading.movements import PROFITS
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    MOVES,
    NEIGHBOURS,
    REACH,
    SCOPES,
    SKIPPABLE,
    at,
    has_any,
    is_hedged,
    says_any,
    words,
)
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.ways import way

OPENERS = words("That That's That’s This")  # of a sentence that goes on about the last one's figures
_ARTICLES = words("a an another")
_LINKS = words(
    "which that figure is was both also still marks marked marking represents represented "
    "representing showing"
)
_DEGREES = words(
    "slight small modest marginal mild sharp steep strong solid significant substantial notable meaningful "
    "dramatic considerable big again much"
)
_STANDING_ALONE = words("up down higher lower")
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
        if token.kind in DIRECTIONS and not token.korean and token.start not in used
    ]
    for index in free[:_MOST] if free and is_of_the_filings(context) else ():
        word, first, end = tokens[index], _start(tokens, index), _end(tokens, index)
        if first < 0 or end < 0 or is_hedged(tokens[max(index - REACH, 0) : end]):
            continue
        base = next((each.named for each in baselines if first <= each.start < end), None)
        if says_any(tokens[first:index], ("both",)):
            groups = [[claim] for draft, claim in figures if draft.index < first][-2:]
        else:
            groups = [_meant(tokens, first, figures) if first else context.last_claims[-NEIGHBOURS:]]
        for meant in groups:
            if meant and all(_is_a_level(claim, word) for claim in meant):
                used.add(word.start)
                yield _bearing(word, [claim.subjects[0] for claim in meant], base)


def _start(tokens: list[Token], index: int) -> int:
    """Of the phrase, or -1 if it says more than the way: "despite a decline", "and then fell"."""
    word, first = tokens[index], index
    while first and index - first < _LONGEST and tokens[first - 1].kind not in _BREAKS:
        first -= 1
    lead = tokens[first + (first == 0) : index]
    is_apart = at(tokens, first - 1).kind in _BREAKS if first else tokens[0].text in OPENERS
    article = next((n for n, token in enumerate(lead) if token.text.split(" ")[0] in _ARTICLES), None)
    if article is not None:
        is_bare = all(token.kind in _ADJECTIVES or _is_a_degree(token) for token in lead[article + 1 :])
        is_bare = is_bare and word.kind in MOVES and at(tokens, first - 1).kind != "and"
    else:  # a verb may tell of a later year, unless it names its base
        is_a_noun = at(tokens, index - 1).text in _DEGREES or at(tokens, first - 1).kind == "open"
        is_bare = word.text in _STANDING_ALONE or (
            word.kind in MOVES and (is_a_noun or word.text.endswith("ing") or at(tokens, index + 1).baseline)
        )
    is_linked = all(token.text in _LINKS or _is_a_degree(token) for token in lead[:article])
    return first if is_apart and is_bare and is_linked else -1


def _end(tokens: list[Token], index: int) -> int:
    """Of the phrase, or -1 if the word has a subject or a figure of its own: "a decline in China"."""
    for position in range(index + 1, index + _LONGEST):
        token = at(tokens, position)
        gives_a_cause = token.text == "on" and tokens[index].text in {"up", "down"}
        if token.kind in _CLOSING or token.text == "that" or gives_a_cause:
            return position
        is_a_base = token.baseline and token.kind in {"glue", "period"}
        if not (is_a_base or token.kind in {"from", "against"} or _is_a_degree(token)):
            break
    return -1


def _is_a_degree(token: Token) -> bool:
    return token.kind == "just" or token.text.removesuffix("ly") in _DEGREES


def _meant(tokens: list[Token], first: int, figures: Figures) -> list[Claim]:
    """The figure before the phrase, with those of its own phrase or series."""
    before = [(draft, claim) for draft, claim in figures if draft.index < first][-NEIGHBOURS:]
    if not before:
        return []
    last = before[-1][0]
    between = dropwhile(lambda token: token.kind in _AFTER_A_FIGURE, tokens[last.tail : first])
    if not all(token.kind in _BREAKS for token in between):
        return []
    return [
        claim
        for draft, claim in before
        if not has_any(tokens[draft.index : last.index], ("comma", "and", "stop"))
        or (claim.operation == "level" and draft.scene.metrics == last.scene.metrics)
    ]


def _is_a_level(claim: Claim, word: Token) -> bool:
    """Of one company, account and period. A profit may be called "a gain" whichever way it went."""
    subject = claim.subjects[0] if len(claim.subjects) == 1 else Subject()
    if not (subject.company and subject.metric and subject.when and subject.when.year):
        return False
    is_a_profit = word.text == "gain" and subject.metric.accounts[0] in PROFITS
    return claim.operation == "level" and not (claim.unknown or claim.exempt or claim.doubt or is_a_profit)


def _bearing(word: Token, subjects: list[Subject], base: Subject | None) -> Bearing:
    whens = sorted(dict.fromkeys(each.when for each in subjects if each.when), key=lambda when: when.order)
    if base is None and len(whens) == 2:
        base = Subject(when=whens[0])
    metrics = [each.metric for each in subjects if each.metric]
    if word.kind == "down":  # after a loss, it may be the result that fell
        metrics += [replace(each, loss=False) for each in metrics]
    return Bearing(
        word.start,
        word.end,
        way(word),
        is_merit=word.kind in {"better", "worse"},
        ranks=word.kind not in MOVES,
        metrics=tuple(dict.fromkeys(metrics)),
        companies=tuple(each.company for each in subjects if each.company),
        names_company=False,
        whens=tuple(whens[-1:]),
        usual=None,
        scopes=tuple(dict.fromkeys(each.scope for each in subjects)),
        base=base,
    )
