"""What the checker says about one figure."""

from typing import Literal

import msgspec

from dartlab.data.model import Fact

Verdict = Literal["supported", "contradicted", "unsupported", "exempt"]


class Figure(msgspec.Struct, rename="camel"):
    text: str
    start: int  # offsets into the checked text, in code points
    end: int
    verdict: Verdict
    ref: str | None = None  # the evidence that it was compared with
    expected: str | None = None  # the filed value, written out
    reason: str = ""
    fact: Fact | None = None  # what it was compared with; a recomputed measure has its inputs
