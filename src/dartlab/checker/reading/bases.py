"""Which of the baselines in a sentence a figure is measured against."""

from msgspec import Struct
from msgspec.structs import replace

from dartlab.checker.reading.claims import Context, Subject
from dartlab.checker.reading.cues import cue
from dartlab.checker.reading.mentions import Draft, Scene, mention
from dartlab.checker.reading.neighbours import (
    REACH,
    at,
    beside,
    ends_clause,
    has,
    is_interval,
    says_any,
)
from dartlab.checker.reading.periods import is_comparison
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

A_YEAR_EARLIER = When(years_back=1)
_MOVED = ("to", "by", "up", "down", "better", "worse")
_CONTRASTS = ("but", "though", "although", "yet")


class Baseline(Struct, gc=False):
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
    for index, token in enumerate(tokens):
        if not (token.baseline or token.kind == "period") or index < done:
            continue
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
    if "period" in draft.named - draft.trailing and has(tokens[start : draft.index], "number"):
        return True  # 2023년 A에서 2025년 B로 뛰었고, 2025년에만 52% 늘었다
    if (
        "period" in draft.trailing
        and sum(each.kind == "number" for each in tokens[start : draft.index]) > 1
        and at(tokens, draft.index - 2).text == "and"
    ):
        return True  # "to B in 2023, to C in 2024, and fell 58% in 2025"
    kind = draft.token.value.kind
    is_level = beside(tokens, draft.index, -1).kind == "to" or draft.token.particle.endswith(("로", "까지"))
    earlier = (token for token in tokens[start : draft.index] if token.kind == "number" and not token.depth)
    return is_level and any(token.value.kind == kind for token in earlier)


def is_a_further_remark(tokens: list[Token], draft: Draft, later: int) -> bool:
    """In "rose 18% to $2B, still shy of 2022's $3B" the rise is not on 2022."""
    between = tokens[draft.index + 1 : later]
    if not between:
        return False
    if any(each.korean and each.kind in _MOVED and ends_clause(each) for each in between[:3]):
        return True  # 3조 원으로 늘었지만
    if beside(tokens, draft.index, -1).kind not in _MOVED:
        return False
    ranks = beside(tokens, later, -1).kind == "number" or any(
        each.kind == "against" and each.value for each in between
    )
    return (ranks and has(between, "comma")) or says_any(between, _CONTRASTS)


def nearest_baseline(tokens: list[Token], draft: Draft, baselines: list[Baseline]) -> Baseline | None:
    """One right beside the figure, else one that goes with its account, else a period named earlier."""
    index = draft.index
    near = [
        item
        for item in baselines
        if item.draft is not draft and abs(item.start - index) < REACH and not _is_spent(tokens, item, draft)
    ]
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
    if later and later[0].start == index + 2 and tokens[index + 1].kind == "against":
        return later[0]  # "and 33% below 2021"
    for item in earlier[:1]:
        breaks = (
            "comma",
            "number",
            "stop",
            "close",
            "aside",
            *(("metric",) if tokens[item.start].depth else ()),
        )
        is_over = item.draft and any(map(ends_clause, tokens[item.end : index]))
        if not (item.taken or is_over) and fits(item) and unbroken(item.end, index, breaks):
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
                else is_a_further_remark(tokens, draft, item.start)
            )
            if unbroken(*between, ("metric", "company")) and not moved_on:
                return item
    for item in later[:1]:
        if (
            not item.draft
            and not (tokens[item.start].korean or tokens[item.start].kind == "of")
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
