"""The part that each token plays in its sentence: one period or two, subject or baseline or aside."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from dartlab.checker.reading.periods import When, is_comparison, place
from dartlab.checker.reading.tokens import VERB_ENDING, Token

NOTHING = Token("", " ", 0, 0)
SKIPPABLE = frozenset({"glue", "cite", "just"})
SCOPES = frozenset({"consolidated", "separate"})
BOUNDS = frozenset({"over", "at_least", "under", "at_most", "near", "band"})
DIRECTIONS = frozenset({"up", "down", "better", "worse", "higher", "lower"})
METRICS = frozenset({"metric", "profit", "margin", "cash_flow"})
SIGNS = frozenset({"loss", "negative", "positive"})
TOPICS = ("은", "는", "도", "이", "가")
_NOUN_PHRASE = (
    SKIPPABLE
    | SCOPES
    | METRICS
    | SIGNS
    | BOUNDS
    | {"company", "period", "variant", "of", "at", "open", "close", "whole"}
)
_AMBIGUOUS = BOUNDS | {"dash", "cagr", "loss", "profit", "forecast", "part", "company", "units", "word"}
_CONNECTIVE = re.compile(
    r"(?:[고며]|지만|는데|은데|인데|면서|으나|[어아여해]서|므로|니까|고요|[다라]면|[하되으이]면)$"
)

_ends_as_a_verb = lru_cache(maxsize=8192)(lambda word: bool(VERB_ENDING.search(word[-12:])))
_ends_as_a_connective = lru_cache(maxsize=8192)(lambda word: bool(_CONNECTIVE.search(word[-3:])))


def at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def step(tokens: list[Token], index: int, by: int, skipping: Container[str] = SKIPPABLE) -> int:
    """The index of the nearest token on one side that is not skipped; out of range if there is none."""
    index += by
    for _ in range(12):
        if at(tokens, index).kind not in skipping:
            break
        index += by
    return index


def beside(tokens: list[Token], index: int, by: int, skipping: Container[str] = SKIPPABLE) -> Token:
    return at(tokens, step(tokens, index, by, skipping))


def particle_of(tokens: list[Token], index: int) -> str:
    """A particle may come after a citation, an aside in brackets or a word such as 수준."""
    depth = tokens[index].depth
    for token in tokens[index : index + 14]:
        inside = token.depth > depth
        if token is not tokens[index] and not inside and token.kind not in ("glue", "cite", "close", *SIGNS):
            break
        if token.kind == "number" and inside:
            continue
        if token.particle and (not inside or (token.kind == "close" and token.depth == depth + 1)):
            return token.particle
    return ""


def is_verb(token: Token) -> bool:
    return _ends_as_a_verb(token.text + token.particle)


def ends_clause(token: Token) -> bool:
    return token.kind == "stop" or _ends_as_a_connective(token.text + token.particle)


def sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    depth, ended = 0, False
    for token in tokens:
        if ended and token.kind not in ("cite", "end"):
            yield sentence
            sentence, depth, ended = [], 0, False
        if token.kind == "end":
            ended = bool(sentence)
            continue
        depth += token.kind == "open"
        token.depth = depth
        depth -= token.kind == "close" and depth > 0
        sentence.append(token)
    if sentence:
        yield sentence


def assign_roles(tokens: list[Token]) -> list[Token]:
    if sum(token.kind == "period" for token in tokens) > 1:
        tokens = _join_ranges(_join_periods(tokens))
    for index, token in enumerate(tokens):
        if token.kind in _AMBIGUOUS:
            _disambiguate(tokens, index)
        if token.kind in ("company", "period"):
            token.passing = _is_passing(tokens, index)
    for index, token in enumerate(tokens):
        if token.kind not in ("word", "plain", "glue", "metric"):
            _mark_baseline(tokens, index)
    return tokens


def _join_periods(tokens: list[Token]) -> list[Token]:
    """2024년 + 3분기 + 누적, or "third quarter" + of + "fiscal 2024"."""
    joined: list[Token] = []
    for token in tokens:
        index = step(joined, len(joined), -1, ("of", "glue", "open", "comma", *SCOPES))
        last, between = at(joined, index), joined[index + 1 :]
        if token.kind == last.kind == "period" and _may_join(last, between, token):
            both = last.value.joined(token.value)
            if (
                both
                and token.value.month
                and not last.value.month
                and last.value.year
                and not last.value.part
            ):
                both = (
                    both
                    if both.end_year or token.value.part
                    else replace(both, year=None, end_year=both.year)
                )
            if both:
                last.value, last.particle = both, token.particle or last.particle
                if not between or between[-1].kind == "of":
                    last.end = token.end
                    del joined[index + 1 :]
                    joined += [kept for kept in between if kept.kind in SCOPES]
                else:
                    joined.append(replace(token, kind="glue", value="a date or period"))
                continue
        joined.append(token)
    return joined


def _may_join(first: Token, between: list[Token], second: Token) -> bool:
    if first.particle not in ("", "의", "'s") or is_comparison(first.text) or is_comparison(second.text):
        return False
    kinds = {token.kind for token in between}
    if second.value.relative and not (first.value.closing or first.value.part in ("same", "some_quarter")):
        return "open" in kinds or (
            not first.value.year and bool(first.value.quarter) and bool(second.value.years_back)
        )
    if "comma" in kinds:
        return bool(second.value.closing and first.value.year and not second.value.part)
    return not (first.value.length or second.value.length) or "open" in kinds or first.value.latest


def _join_ranges(tokens: list[Token]) -> list[Token]:
    """2021~2024년, 2021년부터 2024년까지, "from FY22 to FY24", "between 2021 and 2024"."""
    joined: list[Token] = []
    for index, token in enumerate(tokens):
        linked = at(joined, len(joined) - 1).kind in ("dash", "to", "and")
        first_index = len(joined) - 1 - linked
        first, opener = at(joined, first_index), at(joined, first_index - 1)
        if token.kind == first.kind == "period" and not first.value.since and not token.value.relative:
            if linked:
                is_range = joined[-1].kind != "and" or opener.kind == "between"
            else:
                is_range = first.particle in ("부터", "에서") and (
                    token.particle.startswith(("까지", "으로", "로")) or at(tokens, index + 1).text == "사이"
                )
            # In "$5B in 2023 to 2024's $6B" each period has its own figure.
            owned = (
                opener.kind == "at"
                and beside(joined, first_index - 1, -1).kind == "number"
                and joined[-1].kind == "to"
            )
            if is_range and not (owned and beside(tokens, index, 1).kind == "number"):
                first.value = replace(token.value, since=first.value)
                first.end, first.particle = token.end, token.particle
                del joined[first_index + 1 :]
                if opener.kind in ("from", "between"):
                    opener.kind = "at"
                continue
        joined.append(token)
    return joined


def _disambiguate(tokens: list[Token], index: int) -> None:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    word = token.text.lower()
    if token.kind == "dash":
        ranged = (
            before.kind == "number"
            and after.kind == "number"
            and (token.text != "-" or before.end == token.start)
        )
        token.kind = "dash" if ranged else "glue" if token.text in "~∼" else "colon"
    elif token.kind == "cagr" and word in ("a year", "연", "annually"):
        near = after if word == "연" else beside(tokens, index, -1, SKIPPABLE | DIRECTIONS)
        if near.kind != "number" or near.value.kind != "percent":
            token.kind = "plain"
    elif token.kind in BOUNDS and not token.korean and beside(tokens, index, 1).kind != "number":
        if word == "over" and beside(tokens, index, 1).kind == "period":
            when = beside(tokens, index, 1).value
            token.kind = (
                "at"
                if when.length or when.since or not (when.year or when.relative or when.from_today)
                else "against"
            )
        elif beside(
            tokens, index, 1, SKIPPABLE | {"at", "plain", "of"} if "than" in word else SKIPPABLE
        ).kind in ("company", "period", *METRICS) and word not in ("top", "clear"):
            token.kind, token.value = "against", {"over": 1, "under": -1}.get(token.kind, 0)
        elif before.kind == "number" and word.endswith("than"):
            token.kind, token.value = "against", {"over": 1, "under": -1}[token.kind]
        elif after.kind not in BOUNDS and before.kind != "number":
            token.kind = "plain"
    elif token.kind in ("loss", "profit") and before.kind == "open" and after.kind == "close":
        token.kind = "glue"  # 영업이익(손실), "income (loss)"
    elif token.kind == "forecast" and (
        beside(tokens, index, 1).kind in ("than", "over", "under")
        and token.korean
        and token.particle in ("", "을", "를", "치를", "치")
    ):
        token.kind = "plain"  # 예상을 웃돌았다
    elif (
        token.kind == "part"
        and word in ("평균", "average", "averaged", "averaging")
        and after.kind in ("cagr", "change")
    ):
        token.kind = "glue"
    elif (
        token.kind == "part"
        and word == "per"
        and beside(tokens, index, 1).kind in ("company", "code", "plain")
    ):
        token.kind = "on"
    elif token.kind == "word" and _is_a_verb_here(before, token, after):
        token.kind = "plain"
    elif token.kind == "company" and not token.particle and len(token.text) < 3 and after.kind == "word":
        token.kind = "word"  # 전방 수요
    elif (
        token.kind == "units"
        and token.text.isalpha()
        and token.value.scale == 1
        and not token.depth
        and len(tokens) > 6
    ):
        token.kind = "plain"


def _is_a_verb_here(before: Token, token: Token, after: Token) -> bool:
    """A word that we do not know, where only a verb or an adjective can stand."""
    written = token.text + token.particle
    if not token.korean:
        return (
            written.islower()
            and written.endswith(("ing", "ed", "s"))
            and after.text in ("its", "the", "a", "an", "their")
        )
    governed = before.particle in ("을", "를", "에", "로", "으로")
    adnominal = len(written) == 1 and (ord(written) - ord("가")) % 28 == 4  # ends in ㄴ, as 쥔 does
    return written.endswith(("적인", "적으로")) or (
        governed and (adnominal or (len(written) == 2 and written[1] in "아어여"))
    )


def _is_passing(tokens: list[Token], index: int) -> bool:
    token, after = tokens[index], at(tokens, index + 1)
    before_index = step(tokens, index, -1, ("glue", "plain", "word") if token.kind == "period" else ("glue",))
    before = at(tokens, before_index)
    if token.kind == "company":
        if token.particle == "에" and after.kind not in (
            "than",
            *BOUNDS,
            *DIRECTIONS,
        ):  # a customer, if there is a seller
            return any(other.kind == "company" for other in tokens[max(index - 12, 0) : index])
        if token.particle in ("향", "에게", "처럼", "로부터", "을", "를") and after.kind not in (
            "than",
            *BOUNDS,
            *DIRECTIONS,
        ):
            return after.kind != "plain"
        return after.kind == "passing" or (before.kind in ("aside", "to") and token.particle != "'s")
    if (
        after.kind == "passing"
        or before.kind == "filing"
        or beside(tokens, index, -1, ("colon", "on", "glue")).kind == "filing"
    ):
        return True
    if before.kind == "aside" and index - before_index < 4:
        return (
            before.text.lower() != "since"
            and beside(tokens, before_index, -1).kind != "number"
            and after.kind not in METRICS
        )
    # 하반기 부진으로: the period belongs to the cause.
    cause = next(
        (
            word
            for word in tokens[index + 1 : index + 4]
            if word.particle or word.kind not in ("word", "plain", "part")
        ),
        NOTHING,
    )
    return (
        not token.particle
        and not token.value.year
        and cause.kind in ("word", "plain", *DIRECTIONS)
        and cause.particle in ("으로", "로", "에", "에도")
        and cause.text not in ("실적", "결산", "보고서")
    )


def _mark_baseline(tokens: list[Token], index: int) -> None:
    token = tokens[index]
    if token.kind == "period" and is_comparison(token.text):
        token.baseline = True
    elif token.kind == "open" and _opens_an_earlier_figure(tokens, index):
        _mark_following(tokens, index)
    elif token.kind == "from" and not _starts_a_move(tokens, index):
        token.kind = (
            "at" if beside(tokens, index, -1).kind not in METRICS else "from"
        )  # figures from Apple's 10-K
    elif token.kind in ("against", "from") or token.text.lower() == "since":
        if token.kind == "against" and token.text.lower().startswith("vs") and _is_pairing(tokens, index):
            token.kind = "and"
        else:
            _mark_following(tokens, index)
    elif token.kind == "than" or (
        token.kind in BOUNDS and token.korean and at(tokens, index - 1).kind != "number"
    ):
        _mark_preceding(tokens, index)
    elif token.kind == "number" and (
        particle_of(tokens, index) in ("에서", "이던", "였던", "이었던")
        or (beside(tokens, index, 1).kind == "to" and not beside(tokens, index, 1).text.isalpha())
    ):
        later = any(other.kind == "number" for other in tokens[index + 1 : index + 16])
        token.baseline |= later
        if (
            later
            and at(tokens, index - 1).kind == "period"
            and not tokens[index - 1].particle
            and not tokens[index - 1].value.since
        ):
            tokens[index - 1].baseline = True
    elif token.kind == "number" and token.value.kind in ("times", "percent"):
        owner = step(tokens, index, -1)
        while at(tokens, owner).depth > token.depth and not at(tokens, owner).particle:
            owner -= 1
        if at(tokens, owner).particle == "의" and not _owns_metric(tokens, index):
            _mark_preceding(tokens, owner + 1)
        following = step(tokens, index, 1)
        if at(tokens, following).kind == "of" or (
            token.value.kind == "times"
            and at(tokens, following).kind in ("company", "period", "plain", *METRICS)
            and not at(tokens, following).korean
        ):
            _mark_following(tokens, index)


def _opens_an_earlier_figure(tokens: list[Token], index: int) -> bool:
    """7.9조 원 (전년 7.6조 원, +4.1%)."""
    period, figure = at(tokens, index + 1), beside(tokens, index + 1, 1, SKIPPABLE | {"colon"})
    after_a_figure = beside(tokens, index, -1, SKIPPABLE | SIGNS).kind == "number"
    if not after_a_figure or period.kind != "period" or is_comparison(period.text) or figure.kind != "number":
        return False
    return bool(figure.value.kind == beside(tokens, index, -1, SKIPPABLE | SIGNS).value.kind)


def _starts_a_move(tokens: list[Token], index: int) -> bool:
    after = takewhile(lambda token: token.kind not in ("comma", "colon"), tokens[index + 1 : index + 7])
    moves = any(
        token.kind in ("number", "change", *DIRECTIONS) for token in tokens[max(index - 6, 0) : index]
    )
    return moves or any(token.kind == "number" for token in after)


def _is_pairing(tokens: list[Token], index: int) -> bool:
    """ "Apple vs. Alphabet" in a title compares two equals."""
    sides = beside(tokens, index, -1).kind, beside(tokens, index, 1).kind
    return (
        sides[0] == sides[1]
        and sides[0] in ("company", "period")
        and not any(token.kind == "number" for token in tokens[:index])
        and len(tokens) > 3
    )


def _owns_metric(tokens: list[Token], index: int) -> bool:
    return not tokens[index].particle and at(tokens, index + 1).kind in METRICS


def _mark_following(tokens: list[Token], index: int) -> None:
    depth, seen = tokens[index].depth, set()
    for token in tokens[index + 1 : index + 16]:
        known = (
            token.kind in _NOUN_PHRASE
            or token.kind == "number"
            or (token.kind in ("plain", "vague", "colon") and "number" not in seen)
        )
        # In "up from 2023, revenue" or "from $5B in 2023 at" a second noun of one kind starts something new.
        again = token.kind in seen and token.kind in ("number", "period", "company") and token.depth == depth
        if not known or again or token.depth < depth or (token.kind == "close" and token.depth == depth):
            return
        if (
            token.kind == "number"
            and token.value.kind in ("percent", "points")
            and (token.value.sign or token.depth > depth)
            and "number" in seen
        ):
            return
        token.baseline = True
        seen.add(token.kind)


def _mark_preceding(tokens: list[Token], index: int) -> None:
    depth, position = tokens[index].depth, index - 1
    seen: set[str] = set()
    while (token := at(tokens, position)) is not NOTHING and index - position < 14:
        kind = "metric" if token.kind in METRICS else token.kind
        outside = token.depth <= depth + (token.kind == "close")
        if outside and position < index - 1 and token.particle not in ("", "의", "인"):
            return
        if token.kind == "company" and at(tokens, position - 1).particle in ("와", "과") and not seen:
            return  # A와 B를 비교하면 compares equals
        if token.depth < depth or (kind not in _NOUN_PHRASE and kind != "number") or kind in ("of", "at"):
            return
        if token.depth == depth and kind in ("number", "metric", "period", "company"):
            nearer = seen & {"metric", "period", "company"}
            if kind in seen or (
                nearer and (kind in ("number", "metric") or not _is_second(tokens, position))
            ):
                return
            if kind == "metric" and "number" in seen and not _is_second(tokens, position):
                return
            seen.add(kind)
        token.baseline = True
        position -= 1


def _is_second(tokens: list[Token], index: int) -> bool:
    """Whether the sentence already has a subject of this kind, so that this can be the baseline's."""
    token = tokens[index]
    if token.kind == "period" and (token.value.relative or token.value.from_today):
        return True
    kinds = METRICS if token.kind in METRICS else {token.kind}
    return any(
        earlier.kind in kinds or earlier.kind == "number" for earlier in tokens[max(index - 30, 0) : index]
    )


def place_periods(tokens: list[Token], anchor: When | None, span: When | None, this_year: int) -> None:
    """Give each period the year or quarter that it leaves to the one before it, or after it."""
    periods = [token for token in tokens if token.kind == "period" and not token.passing]
    named = [token for token in periods if token.value.year and not token.baseline]
    here = False  # whether the anchor is from this sentence
    first: When | None = None
    upcoming = 0
    for token in periods:
        when: When = token.value
        while upcoming < len(named) and named[upcoming].start <= token.start:
            upcoming += 1
        later = named[upcoming].value if upcoming < len(named) else None
        ahead = (
            later and not here and (token.baseline or anchor is None or (when.quarter and not token.korean))
        )
        token.looks_back = when.relative and when.years_back >= 0
        if when.part == "same" and not (when.year or when.relative or when.from_today):
            token.value = (span or anchor) or When()
        elif (when.length and not when.year) or (token.baseline and token.looks_back):
            continue  # counted back from each figure's own period
        else:
            token.value = place(when, later if ahead else anchor, this_year, baseline=token.baseline)
        if token.value.year and not token.looks_back and when.part != "same":
            first = token.value if first is None or first.part != token.value.part else first
            span = (
                token.value
                if token.value.since
                else replace(token.value, since=first)
                if first.order < token.value.order
                else None
            )
        if (
            here
            and anchor
            and anchor.quarter
            and token.depth
            and when == When(anchor.year)
            and not token.baseline
        ):
            token.value = anchor  # 3분기 실적(2024년)
        if not (token.baseline or token.looks_back or (token.depth and here)):
            anchor, here = token.value, True
