"""Which figures a citation speaks for."""

from dartlab.checker.reading.claims import Claim
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.neighbours import METRICS, NEIGHBOURS
from dartlab.checker.reading.tokens import Token


def attach_citations(tokens: list[Token], drafts: list[Draft], claims: list[Claim]) -> None:
    """A citation speaks for the figure before it, unless something else is named in between."""
    number, last = 0, None
    for index, token in enumerate(tokens):
        if number < len(claims) and index == drafts[number].index:
            last, number = number, number + 1
        elif last is None or (index < drafts[last].tail and token.kind != "cite"):
            continue
        elif token.kind == "cite":
            claims[last].cites += token.value
            if any(ref.startswith(("d", "w")) for ref in token.value):
                for earlier in claims[max(last - NEIGHBOURS, 0) : last]:
                    earlier.cites = earlier.cites or token.value
        elif token.kind in ("company", *METRICS) and not token.baseline:
            last = None
    for later, claim in zip(claims[:0:-1], claims[-2::-1], strict=True):
        if not claim.cites:
            claim.shared_cites = later.cites or later.shared_cites
