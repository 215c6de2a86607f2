"""Whether a figure is a level or a change, which way it goes, and what it is measured against."""

from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from dartlab.checker.reading.claims import Context, Operation, Subject
from dartlab.checker.reading.mentions import Draft, Scene, mention
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    METRICS,
    NOTHING,
    REACH,
    SKIPPABLE,
    at,
    beside,
    ends_clause,
    has,
    is_interval,
    is_verb,
    particle_of,
    step,
)
from dartlab.checker.reading.periods import When, is_comparison
from dartlab.checker.reading.tokens import Token

A_YEAR_EARLIER = When(years_back=1)
_WAYS = {"up": 1, "higher": 1, "better": 1, "down": -1, "lower": -1, "worse": -1}
_MOVES = DIRECTIONS | {"change", "against"}
_LINKING = SKIPPABLE | {"of", "plain", "colon", "at"}
_LINKING_OR_METRIC = _LINKING | METRICS
_PARTING = METRICS | {"number", "comma", "company", "word", "part", "vague", "loss", "plain", "gap"}
_ADVERB_ENDINGS = ("게", "히", "려", "꽤", "계속", "점차", "결국", "함께", "연속", "내리", "매우", "아주")
_UNMARKED = ("", "의", "씩", "쯤", "이나", "나")
_AMOUNT_OF_CHANGE = ("", "쯤", "밖에", "이", "가", "이나", "나", "만큼", "씩", "만", "을", "를", "의")


class Baseline(Struct):
    """A run of words that name what is compared with, and the figure among them if there is one."""

    start: int
    end: int
    subject: Subject
    draft: Draft | None = None
    taken: bool = False

    @property
    def named(self) -> Subject:
        return self.draft.scene.subject() if self.draft else self.subject


def find_baselines(tokens: list[Token], drafts: list[Draft], context: Context) -> list[Baseline]:
    by_index = {draft.index: draft for draft in drafts}
    found: list[Baseline] = []
    done = 0
    for index in [index for index, token in enumerate(tokens) if token.baseline or token.kind == "period"]:
        if index < done:
            continue
        token = tokens[index]
        if token.kind == "period" and token.value.length and not token.value.year and not token.passing:
            found.append(
                Baseline(
                    index,
                    index + 1,
                    Subject(when=When(years_back=token.value.length, length=token.value.length)),
                )
            )
        elif token.baseline:
            start, scene, draft = index, Scene(profit=context.profit), None
            while at(tokens, index).baseline and not (draft and index in by_index):
                draft = by_index.get(index, draft)
                mention(tokens, index, scene)
                index += 1
                if is_comparison(tokens[index - 1].text) or is_comparison(at(tokens, index).text):
                    break
            if draft or scene.subject() != Subject():
                found.append(Baseline(start, index, scene.subject(), draft))
            done = index
    return found


def cue(tokens: list[Token], draft: Draft, kinds: tuple[str, ...]) -> Token:
    """A word such as 성장률 or CAGR that governs this figure: before it, or just after."""
    for token in tokens[draft.index + 1 : max(draft.tail + 1, draft.index + 3)]:
        if token.kind in {"number", "comma", "and", "stop"} or draft.token.particle not in _UNMARKED:
            break
        if token.kind in kinds and beside(tokens, tokens.index(token, draft.index), 1).kind != "number":
            return token
    for token in reversed(
        tokens[
            max(
                draft.index - REACH, draft.metric_at - 4 if draft.metric_at < draft.index else 0, 0
            ) : draft.index
        ]
    ):
        if token.kind in kinds and token.particle != "인":
            return token
        if (
            token.kind == "stop"
            or (token.kind == "number" and token.value.kind != draft.token.value.kind)
            or (token.kind == "number" and draft.named & {"metric"})
        ):
            break
    return (
        _topic_cue(tokens, draft, kinds)
        if draft.token.value.kind == "percent" and draft.metric_at > 1
        else NOTHING
    )


def _topic_cue(tokens: list[Token], draft: Draft, kinds: tuple[str, ...]) -> Token:
    """성장률은 매출 52%, 영업이익 86%."""
    for position in range(draft.metric_at - 1, max(draft.metric_at - 16, -1), -1):
        token = tokens[position]
        if (
            token.kind in kinds
            and token.particle in {"은", "는"}
            and at(tokens, position + 1).kind == "metric"
        ):
            return token
        if token.kind not in {"metric", "number", "comma", "cite"} or token.particle:
            break
    return NOTHING


def _reads_as_change(tokens: list[Token], draft: Draft) -> bool:
    """ "Fell by $5B", "a $5B increase", "1조 원 줄어", "+3.3% YoY": a level has "to" or 로 instead."""
    index, token = draft.index, draft.token
    position = step(tokens, index, -1)
    before, after = at(tokens, position), beside(tokens, index, 1)
    moved_by = before.kind == "by" and any(
        other.kind in _MOVES for other in tokens[max(index - 14, 0) : index]
    )
    if token.value.trend or before.kind in {"change", "gap"} or moved_by or before.value == "noun":
        return True
    if before.kind in DIRECTIONS and not before.korean:
        return True
    if before.kind == "than" and after.kind == "comma" and not token.particle:
        return True  # 전년보다 2,552억 원, 비율로는 14% 늘었다
    same = step(tokens, position, -1, ("comma", "cite")) if before.text == "or" else -1
    if at(tokens, same).kind == "number" and beside(tokens, same, -1).kind in {"by", "up", "down"}:
        return True  # "rose 2%, or $8B"
    noun = beside(tokens, position + 1, -1, _LINKING if before.kind == "of" else _LINKING_OR_METRIC)
    if (
        noun.kind in {"change", "gap"}
        or noun.value == "noun"
        or (before.kind == "of" and noun.kind in DIRECTIONS)
    ):
        said_apart = noun.korean and is_verb(before) and before is not noun  # 물류비 상승분 반영되며 3조 원
        return noun.particle != "인" and not said_apart and (before.kind != "at" or noun.kind != "change")
    if token.value.sign:
        compared = any(other.kind == "than" or is_comparison(other.text) for other in (before, after))
        bracketed = before.kind == "open" and beside(tokens, position, -1).kind == "number"
        if compared or (bracketed and token.value.sign > 0):
            return True
    if after.korean or token.particle or (token.korean and after.kind == "open"):
        following = index + 1
        while at(tokens, following).kind in SKIPPABLE or at(tokens, following).depth > token.depth:
            following += 1
        word = at(tokens, following)
        particle = particle_of(tokens, index)
        moves = word.kind in {"up", "down"} if particle in {"을", "를"} else word.kind in (*DIRECTIONS, "gap")
        is_labelled = before.kind == "metric" and not before.particle and particle in {"이", "가"}
        moves = moves and not (is_labelled and word.kind in {"higher", "lower"})  # 판관비 4조 원이 더 컸다
        return particle in _AMOUNT_OF_CHANGE and moves and not token.baseline
    if after.kind == "against" and after.value and after.text.lower().endswith(("than", "above", "below")):
        return before.kind not in {"of", "to"}
    after = beside(tokens, index + is_comparison(after.text), 1)
    return (
        after.kind in DIRECTIONS | {"change", "gap"}
        and before.kind not in {"to", "from"}
        and not (before.kind == "of" and noun.kind in METRICS and after.kind in {"higher", "lower"})
        and beside(tokens, step(tokens, index, 1), 1).kind
        not in ("number", "from") + (("against",) if after.kind in {"up", "down"} else ())
    )


def operation_of(tokens: list[Token], draft: Draft, context: Context, baseline: Baseline | None) -> Operation:
    quantity = draft.token.value
    metric = draft.scene.metric
    inherited = context.operation if "metric" not in draft.named and draft.metric_at < 0 else ""
    changes = _reads_as_change(tokens, draft)
    if quantity.kind == "percent" and metric and metric.unit not in {"percent", "times"}:
        if (
            cue(tokens, draft, ("cagr",)).kind
            or (inherited == "cagr" and not cue(tokens, draft, ("change",)).kind)
            or _compounds_too(tokens, draft.index)
        ):
            return "cagr"
        near = baseline is not None and abs(baseline.end - draft.index) < 10
        if baseline and near and _is_share(tokens, draft, baseline, changes):
            return "share"
        implied = quantity.sign or inherited in {"change", "gap"} or cue(tokens, draft, ("change",)).kind
        implied = implied or _leads_to_a_level(tokens, draft.index)
        if inherited == "share":
            return "share"
        if changes or implied or near:
            return "change"
        is_reached = draft.token.particle.endswith("로")
        return "change" if not is_reached and direction_of(tokens, draft, "change").kind else "level"
    if quantity.kind == "points":
        return "level" if metric and metric.unit == "points" and not changes and not inherited else "change"
    if quantity.kind == "times" and metric and metric.unit not in {"percent", "times"}:
        return "change"
    if quantity.kind == "times" and draft.token.text[0].isalpha():
        return "change"
    if (
        context.in_table
        and at(tokens, draft.index + 1).kind == "open"
        and at(tokens, draft.index + 2).kind == "number"
    ):
        inherited = (
            inherited if quantity.sign or quantity.trend else ""
        )  # under "매출 (YoY)" only the figure in brackets is a change
    in_header = inherited in {"change", "gap"} and (context.in_table or quantity.kind == "percent")
    return "change" if changes or in_header else "level"


def _compounds_too(tokens: list[Token], index: int) -> bool:
    """ "Compounded revenue at 17% and net income at 27%"."""
    lead = tokens[max(index - 9, 0) : index]
    kinds = [token.kind for token in lead[-4:]]
    return kinds == ["number", "and", "metric", "at"] and has(lead, "cagr")


def _leads_to_a_level(tokens: list[Token], index: int) -> bool:
    """ "Sales rose 3% to $9B and profit 5% to $2B"."""
    if _awaits_its_verb(tokens, index):
        return True
    level = beside(tokens, index, 1, ("to", "glue", "comma"))
    return (
        beside(tokens, index, 1, ("comma",)).kind == "to" and level.kind == "number" and level.value.is_amount
    )


def _awaits_its_verb(tokens: list[Token], index: int) -> bool:
    """A는 2조 원으로 38%, B는 1조 원으로 80% 줄었다."""
    level = at(tokens, index - 1)
    return level.kind == "number" and level.particle.endswith("로") and at(tokens, index + 1).kind == "comma"


def _is_share(tokens: list[Token], draft: Draft, baseline: Baseline, changes: bool) -> bool:
    if at(tokens, baseline.start - 1).text == "÷":
        return not changes
    if baseline.start > draft.index:
        return beside(tokens, draft.index, 1).kind == "of" and not changes
    owned = any(
        token.particle == "의" or token.text in {"중", "가운데"}
        for token in tokens[baseline.end - 1 : draft.index]
    )
    other = baseline.subject.metric is not None and baseline.subject.metric not in draft.scene.metrics
    return not changes and (owned or other or beside(tokens, draft.index, 1, ()).text == "수준")


def direction_of(tokens: list[Token], draft: Draft, operation: Operation) -> Token:
    """The word that says which way: after the figure in Korean, and mostly before it in English."""
    index, is_level = draft.index, operation == "level"
    words = {"up", "down", "better", "worse"} if is_level else DIRECTIONS
    if is_level and draft.token.baseline:
        return NOTHING
    if is_level and (word := _compared_with_what_follows(tokens, index)) is not None:
        return word
    before = beside(tokens, index, -1)
    if (
        not is_level
        and at(tokens, index - 1).text in {"the", "a", "an", "its"}
        and at(tokens, index + 1).kind in words
    ):
        return tokens[index + 1]  # "trailed the 22% gain"
    if not is_level and before.kind == "of" and beside(tokens, index - 1, -1).kind == "change":
        return NOTHING  # "below revenue growth of 14%"
    if not is_level and before.korean and is_verb(before) and at(tokens, index + 1).kind in words:
        return tokens[index + 1]  # 감소 폭이 더 커서 80% 줄었다
    if before.kind in words and (before.value == "noun" or not before.korean or not before.particle):
        return before
    if [token.kind for token in tokens[index + 1 : index + 4 : 2]] == ["open", "close"] and tokens[
        index + 2
    ].kind in words:
        return tokens[index + 2]  # 3조 원(증가)
    outside = beside(tokens, index + 1, 1) if at(tokens, index + 1).kind == "close" else NOTHING
    if not is_level and outside.kind in words and outside.korean:  # 1.6조 원(65.0%) 감소
        return outside
    if not ends_clause(draft.token) and not draft.token.value.sign * (not is_level):
        for position, token in enumerate(tokens[index + 1 : index + REACH], index + 1):
            if token.depth > draft.token.depth or _is_an_adverb(token, is_level):
                continue
            if (
                is_level
                and token.kind == "loss"
                and "폭" in token.text
                and any(each.loss for each in draft.scene.metrics)
            ):
                continue  # 적자폭 확대
            if token.kind == "against" and token.value and not is_level and position <= index + 2:
                return _implied_by(token)
            if token.kind in words and (
                token.korean
                or (
                    not is_level
                    and position <= index + 3
                    and at(tokens, position - 1).kind not in {"comma", "and"}
                )
            ):
                return token
            if (
                token.depth < draft.token.depth
                or token.kind == "close"
                or (is_level and token.kind in _PARTING and not token.baseline)
                or is_verb(token)
                or ends_clause(token)
            ):
                break
            if (
                token.kind == "number"
                and not token.baseline
                and token.particle.endswith("로")
                and not _awaits_its_verb(tokens, index)
            ):
                break
    if is_level and before.kind != "to":
        return NOTHING
    if (
        before.kind in (*METRICS, "company")
        and draft.token.value.kind == "percent"
        and not (is_level or draft.token.korean or draft.token.value.sign)
    ):
        lead = takewhile(lambda token: token.kind != "stop", reversed(tokens[max(index - REACH, 0) : index]))
        return next(
            (token for token in lead if token.kind in words and not token.depth), NOTHING
        )  # the verb is left out
    passed_metric = 0
    for token in reversed(tokens[max(index - REACH, 0) : index]):
        if token.kind in words and not is_verb(token) and token.depth <= draft.token.depth:
            return token
        if token.kind == "against" and token.value:
            return _implied_by(token)
        passed_metric += bool(passed_metric) or (token.kind in METRICS and not token.baseline)
        if (
            token.text == "then"
            or ends_clause(token)
            or passed_metric > 2
            or (passed_metric and token.kind in {"comma", "and", "number", "colon"})
        ):
            break
    return NOTHING


def _is_an_adverb(token: Token, after_a_level: bool) -> bool:
    if not after_a_level:
        return token.kind == "glue"
    if token.kind in {"plain", "word"}:
        return not token.particle and token.text.endswith(_ADVERB_ENDINGS)
    return token.kind in {"glue", "just"} and not ends_clause(token)


def _compared_with_what_follows(tokens: list[Token], index: int) -> Token | None:
    """ "$359B, up from $365B" and "1.8%로 누리화학의 6.3%보다 높다" say which of the two is larger."""
    passed_baseline = False
    for position, token in enumerate(tokens[index + 1 : index + 12], index + 1):
        if token.kind in DIRECTIONS and at(tokens, position + 1).kind == "negation":
            return NOTHING
        if token.kind in DIRECTIONS:
            return (
                token
                if (passed_baseline and token.korean) or at(tokens, position + 1).kind == "from"
                else None
            )
        passed_baseline |= token.baseline and token.depth == tokens[index].depth
        linking = (
            token.kind in SKIPPABLE
            or token.kind in {"than", "comma", "at"}
            or (token.kind == "period" and not token.korean)
        )
        if not (linking or token.baseline) or ends_clause(token):
            break
    return None


def _implied_by(comparison: Token) -> Token:
    """ "Above" and "exceeded" name a baseline and a direction at once."""
    return replace(comparison, kind="higher" if comparison.value > 0 else "lower")


def way(word: Token) -> int:
    return _WAYS.get(word.kind, 0)


def _is_spent(tokens: list[Token], item: Baseline, draft: Draft) -> bool:
    """2년 만에 is a base only for a rate or a multiple in its own clause."""
    when = item.subject.when
    if not (when and when.length and is_interval(tokens, tokens[item.start])):
        return False
    return draft.token.value.kind == "money" or any(map(ends_clause, tokens[item.end : draft.index]))


def _is_a_later_level(tokens: list[Token], start: int, draft: Draft) -> bool:
    """In "from A to B, and back up to C" it is B that C rose from."""
    if any((token.text + token.particle).endswith(("then", "다가")) for token in tokens[start : draft.index]):
        return True
    kind = draft.token.value.kind
    is_level = beside(tokens, draft.index, -1).kind == "to" or draft.token.particle.endswith(("로", "까지"))
    earlier = (token for token in tokens[start : draft.index] if token.kind == "number" and not token.depth)
    return is_level and any(token.value.kind == kind for token in earlier)


def _is_a_further_remark(tokens: list[Token], item: Baseline, draft: Draft) -> bool:
    """In "rose 18% to $2B, still shy of 2022's $3B" the rise is not on 2022."""
    ranking = beside(tokens, item.start, -1)
    has_a_verb = beside(tokens, draft.index, -1).kind in {"to", "by", "up", "down"}
    return (
        has_a_verb
        and ranking.kind == "against"
        and bool(ranking.value)
        and has(tokens[draft.index : item.start], "comma")
    )


def nearest_baseline(tokens: list[Token], draft: Draft, baselines: list[Baseline]) -> Baseline | None:
    """One right beside the figure, else one that goes with its account, else a period named earlier."""
    index = draft.index
    near = [item for item in baselines if item.draft is not draft and abs(item.start - index) < REACH]
    near = [item for item in near if not _is_spent(tokens, item, draft)]
    if not near:
        return None
    earlier = [item for item in reversed(near) if item.end <= index]
    later = [item for item in near if item.start > index]

    def unbroken(start: int, end: int, breaks: tuple[str, ...]) -> bool:
        depth = draft.token.depth
        return not any(
            token.kind in breaks and not token.baseline and token.depth <= depth
            for token in tokens[start:end]
        )

    def fits(item: Baseline) -> bool:
        return (
            tokens[item.start].depth <= draft.token.depth
            or item.draft is not None
            or bool(item.subject.when and item.start > index)
        )

    if later and later[0].start == index + 1 and tokens[index + 1].kind == "of":
        later[0].taken = True
        return later[0]
    for item in earlier[:1]:
        breaks = ("comma", "number", "stop", "close", *(("metric",) if tokens[item.start].depth else ()))
        if not item.taken and fits(item) and unbroken(item.end, index, breaks):
            return item
    for item in later[:1]:
        leads_on = at(tokens, item.end).kind == "than" or (
            item.draft is None
            and at(tokens, item.end).kind == "number"
            and at(tokens, item.start - 1).kind != "number"
        )
        leads_on = leads_on or any(map(ends_clause, tokens[index + 1 : item.start]))
        if not leads_on and unbroken(index + 1, item.start, ("comma", "number", "stop", "close", "metric")):
            item.taken = draft.token.value.kind in {"percent", "points"}
            return item
    accounts = {metric.accounts for metric in draft.scene.metrics}
    in_reach = [
        item
        for item in later
        if not (
            at(tokens, index + 1).korean
            and not tokens[item.start].depth
            and has(tokens[index : item.start], "comma")
        )
    ]
    for item in (*earlier, *in_reach):
        if item.draft and accounts & {metric.accounts for metric in item.draft.scene.metrics}:
            between = (item.end, index) if item.end <= index else (index + 1, item.start)
            moved_on = (
                _is_a_later_level(tokens, item.end, draft)
                if item.end <= index
                else _is_a_further_remark(tokens, item, draft)
            )
            if unbroken(*between, ("metric", "company")) and not moved_on:
                return item
    for item in later[:1]:
        if (
            not item.draft
            and not tokens[item.start].korean
            and unbroken(index + 1, item.start, ("comma", "stop", "metric"))
        ):
            return item
    if cue(tokens, draft, ("cagr",)).kind and draft.scene.whens and draft.scene.whens[-1].since:
        return None
    floating = (item for item in earlier if not item.draft and not item.subject.metric and fits(item))
    return next(
        (
            item
            for item in floating
            if tokens[item.start - 1].text != "since" or unbroken(item.end, index, ("stop",))
        ),
        None,
    )


def against(subject: Subject, baseline: Subject | None) -> Subject:
    """What the baseline does not name is the subject's own; if it names nothing, it is a year earlier."""
    if baseline is None:
        return replace(subject, when=A_YEAR_EARLIER)
    return Subject(
        baseline.company or subject.company,
        baseline.metric or subject.metric,
        baseline.when or subject.when,
        baseline.scope or subject.scope,
    )
