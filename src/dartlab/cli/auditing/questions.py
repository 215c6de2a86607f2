"""The question file, and whether an answer states a figure that was expected of it."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

import msgspec

from dartlab.base.errors import UsageError
from dartlab.checker.reading.quantities import Quantity, read_quantity
from dartlab.checker.verdicts import Figure

BUNDLED = Path(__file__).with_suffix(".toml")
MAX_FILE_BYTES = 2**20


class Question(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    company: str | None = None
    expected: list[str] = []


class _QuestionFile(msgspec.Struct, forbid_unknown_fields=True):
    question: list[Question] = []


def read_questions(path: Path) -> list[Question]:
    """TOML, or a .txt file with one question a line."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes.")
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix.lower() == ".txt":
            lines = map(str.strip, text.split("\n"))
            questions = [Question(line) for line in lines if line and not line.startswith("#")]
        else:
            questions = msgspec.toml.decode(text, type=_QuestionFile).question
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8. Save it as UTF-8.") from error
    except msgspec.DecodeError as error:
        raise UsageError(f"{path} is not a TOML file of [[question]] tables: {error}") from error
    if not questions:
        raise UsageError(f"{path} has no questions.")
    for number, question in enumerate(questions, 1):
        for expected in question.expected:
            if not _quantity(expected):
                raise UsageError(
                    f'{path}, question {number}: {expected!r} is no figure like "258.9조 원" or "14.2%".'
                )
    return questions


def _quantity(text: str) -> Quantity | None:
    read = read_quantity(text.strip(), 0)
    return read[0] if read else None


def is_stated(expected: str, figures: Sequence[Figure]) -> bool:
    """Some figure of the answer rounds to the expected one."""
    wanted = _quantity(expected)
    assert wanted is not None

    def fits(value: Decimal, currency: str | None) -> bool:
        same_currency = not (wanted.currency and currency) or wanted.currency == currency
        return same_currency and abs(value - wanted.size * (wanted.sign or 1)) * 2 <= wanted.step

    for figure in figures:
        # The checker has read a supported figure's sign and its table's unit, which its text alone lacks.
        if figure.verdict == "supported" and figure.fact:
            if fits(figure.fact.value, figure.fact.currency):
                return True
        elif (
            (written := _quantity(figure.text))
            and wanted.kind in ("bare", written.kind)
            and fits(written.size * (written.sign or 1), written.currency)
        ):
            return True
    return False
