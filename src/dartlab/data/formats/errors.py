"""Reasons for not taking a file that are no fault in the file."""

from dartlab.base.errors import DartLabError


class Unrecognised(DartLabError):
    """Not a kind of file that DartLab reads."""


class NothingToTake(DartLabError):
    """A known kind of file that holds nothing to store."""


class TooEarly(DartLabError):
    """The file cannot be placed until some other file has been imported."""


class UnknownFiler(TooEarly):
    """The file names its company only by DART's own number, and no stored file gives that a stock code."""

    def __init__(self, corp_code: str) -> None:
        super().__init__(f"No stock code is known for DART's company number {corp_code}.")


class UnknownYearEnd(TooEarly):
    def __init__(self, code: str) -> None:
        super().__init__(
            f"It has no reprt_code, and the year end of {code} is needed to tell which report it is."
        )
