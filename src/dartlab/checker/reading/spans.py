"""While several years are under discussion, a comparison that names no base may run from the first."""

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Otherwise
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.periods import When
from dartlab.checker.reading.tokens import Token


def read_over_span(tokens: list[Token], drafts: list[Draft], claims: list[Claim], span: When) -> None:
    """Gives the sentence's claims a second reading. They hold or fail together, under one or the other."""
    if span.since is None or any(token.kind == "period" and token.value.part != "same" for token in tokens):
        return
    if all(
        claim.operation == "level" and not draft.token.baseline
        for draft, claim in zip(drafts, claims, strict=True)
    ):
        return  # a direction word alone would hold one way or the other too easily
    sentence, year_before = object(), replace(span, since=None).earlier(years=1)
    for draft, claim in zip(drafts, claims, strict=True) if span.since != year_before else ():
        if len(claim.subjects) != 1 or claim.pace or not (when := claim.subjects[0].when):
            continue
        base = claim.against and claim.against.when
        if draft.token.baseline and claim.operation == "level" and when.order == year_before.order:
            claim.otherwise = Otherwise(sentence, (replace(claim.subjects[0], when=span.since),), None)
        elif (
            claim.against
            and base
            and when.order == span.order
            and (base.relative or base.order == year_before.order)
        ):
            claim.otherwise = Otherwise(sentence, claim.subjects, replace(claim.against, when=span.since))
