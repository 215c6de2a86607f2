"""The figure checker: an ordinary answer, and whether awkward input costs more per character as it grows."""

from pathlib import Path
from statistics import fmean

from dartlab.checker.check import MAX_CHARACTERS
from dartlab.library.verification import verify
from tests.benchmarks.harness import Row, median_of, milliseconds
from tests.support.checked import store_all

ANSWERS = (Path(__file__).parents[1] / "checker" / "answers.txt").read_text("utf-8").split("\n====\n")
REMARK = (
    "업황이 살아나면서 판매 가격과 가동률이 함께 올랐습니다. 다만 경쟁사의 증설이 이어지고 있어, "
    "이런 흐름이 얼마나 오래갈지는 조금 더 지켜볼 필요가 있습니다."
)
AWKWARD = {
    "one endless sentence": "한빛전자 2024년 매출 12.3조 원 대비 5% 증가, ",
    "a list of numbers": "1.5, ",
    "digits": "9",
    "brackets": "(1 [",
    "a tall table": "| 매출 | 1 | 2 |\n|---|---|---|\n",
    "a wide table": "2024 | ",
    "a pasted table": "매출\t1\t2\n",
    "spaces": " " * 999 + "1",
    "nested lists": "- - - > 1. 3조\n",
    "periods": "2024년 3분기 ",
    "audit words": "한빛전자 감사의견 적정 핵심감사사항은 ",
    "unknown words": "Foo bar-baz 가나다 5 ",
}


def awkward(name, size):
    piece = AWKWARD[name]
    if name == "a wide table":
        columns = size // 20
        return "\n".join("|" + cell * columns for cell in (piece, "-|", "12.3조 | "))
    return (piece * size)[:size]


def an_answer(remark):
    """Right answers one after another, each followed by `remark`."""
    right = f"\n\n{remark}\n\n".join(answer for answer in ANSWERS if "⟦" not in answer)
    return right[: right.rindex("\n\n", 0, 3000)].ljust(3000)


def once(text):
    return milliseconds(lambda: verify(text), 1, 0)


def measure(bench):
    store_all()
    for name, text, limit in (
        ("answer", an_answer(REMARK), 20),
        ("answer of figures only", an_answer(""), None),
    ):
        figures = sum(figure.verdict != "exempt" for figure in verify(text).figures)
        time = milliseconds(lambda text=text: verify(text))
        yield Row(f"check a 3,000-character {name} ({figures} figures), warm", time, "ms", under=limit)

    def growth(name):
        small, large = (awkward(name, size) for size in (MAX_CHARACTERS // 10, MAX_CHARACTERS))
        verify(small)
        # Each ratio is of timings side by side, as the machine's speed may change within seconds.
        return median_of(lambda: once(large) / fmean(once(small) for _ in range(5)), 5, 0)

    worst = max(map(growth, AWKWARD))
    yield Row(f"time for 10 times the text, worst of {len(AWKWARD)} awkward inputs", worst, "x", under=15)
    too_long = "9" * (MAX_CHARACTERS * 50)
    yield Row("refuse a text past the limit", milliseconds(lambda: verify(too_long)), "ms", under=5)
