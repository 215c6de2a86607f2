"""The period, span and baseline that a sentence leaves for the next."""

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Context, Subject
from dartlab.checker.reading.mentions import Draft, Scene
from dartlab.checker.reading.periods import When


def carry_periods(context: Context, scene: Scene, drafts: list[Draft], claims: list[Claim]) -> None:
    if not claims and scene.whens == context.whens and len(scene.whens) == 1 and not scene.whens[0].since:
        return  # a remark that names no other period
    stated = [draft for draft, claim in zip(drafts, claims, strict=True) if not claim.exempt]
    dated = {
        when.order: when
        for draft in stated
        for when in draft.scene.whens
        if draft.dated_here or draft.token.baseline
    }
    previous = context.when
    context.whens = _carried_periods(scene, stated)
    now = context.when
    ranges = [when for when in scene.whens if when.since]
    alike = [
        dated[key]
        for key in sorted(dated)
        if now and (dated[key].quarter is None is now.quarter or dated[key].part == now.part)
    ]
    if ranges or len(alike) > 1:
        context.span = ranges[-1] if ranges else replace(alike[-1], since=replace(alike[0], since=None))
    elif now != previous and not context.listing:
        context.span = None
    compared = [
        claim.against.when
        for claim in claims
        if claim.against
        and claim.against.when
        and claim.against.when.quarters_back + (claim.against.when.quarter or 0)
    ]
    if claims or now != previous:
        context.baseline = (
            Subject(when=compared[-1])
            if len(set(compared)) == 1
            else None
            if not context.listing or (now != previous and not context.baseline)
            else context.baseline
        )


def _carried_periods(scene: Scene, stated: list[Draft]) -> tuple[When, ...]:
    """After several years of one account, the talk goes on about the latest."""
    whens = tuple(replace(when, since=None) for when in scene.whens)
    if len(whens) != 1 or all(draft.scene.whens == whens for draft in stated):
        return whens
    series = [
        when
        for draft in stated
        if not draft.token.baseline and not draft.token.depth and draft.scene.metrics == scene.metrics
        for when in draft.scene.whens
        if when.part == whens[0].part and not when.since
    ]
    return (max([*whens, *series], key=lambda when: when.order),)
