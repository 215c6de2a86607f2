"""`dartlab.verify`."""

from dartlab.library import verification
from dartlab.research.answer import Fields, as_fields


def verify(text: str) -> Fields:
    """Judge every figure in any text against the filings. It gives `.status` and `.figures`."""
    checked: Fields = as_fields(verification.verify(text))
    return checked
