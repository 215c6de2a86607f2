"""Which way a figure has been going, and for how long."""

from collections.abc import Sequence

from dartlab.base.errors import NotFoundError
from dartlab.data.model import Fact
from dartlab.engines.figures import Figures
from dartlab.engines.formula import derive
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet

_MOST_STEPS = 12


def trends(sheet: Sheet, latest: Figures, names: Sequence[str]) -> None:
    """Years are set against the year before and quarters against the same quarter, so seasons cancel."""
    rows = []
    for name in names:
        steps = _steps(latest, name)
        if not steps:
            continue
        rising = steps[0][1].value > steps[0][0].value
        word = "rising" if rising else "falling" if steps[0][1].value < steps[0][0].value else "flat"
        run = next(
            (
                index
                for index, (old, new) in enumerate(steps)
                if (new.value > old.value) != rising or new.value == old.value
            ),
            len(steps),
        )
        inputs = [fact for old, new in steps[:run] for fact in ((new, old) if rising else (old, new))]
        formula = " + ".join(f"above({{{2 * step}}}, {{{2 * step + 1}}})" for step in range(run))
        label = f"{sheet.label(name)}, periods {word} in a row"
        period = steps[0][1].period
        streak = (
            derive("streak", label, "number", formula, inputs, period=period, variant=name) if run else None
        )
        whole = " throughout the periods compared" if run == len(steps) > 1 else ""
        rows.append(Row(sheet.label(name), (word + whole, streak)))
    sheet.table(f"Trend to {latest.label}, year on year", ("Direction", "Periods in a row"), rows)


def _steps(latest: Figures, name: str) -> list[tuple[Fact, Fact]]:
    steps: list[tuple[Fact, Fact]] = []
    figures = latest
    while len(steps) < _MOST_STEPS:
        try:
            old, new = figures.pair(name, figures.year_before)
        except NotFoundError:
            break
        if (old.scope, old.currency) != (new.scope, new.currency) or (
            steps and new.scope != steps[0][1].scope
        ):
            break
        steps.append((old, new))
        if (new.value > old.value) != (steps[0][1].value > steps[0][0].value):
            break
        figures = figures.previous
    return steps
