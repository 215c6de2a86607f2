"""Each cell of a table is read as a sentence, in the context that its row and column give it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from dartlab.checker.reading.claims import Context, OwnYear, Subject
from dartlab.checker.reading.figures import negate_bracketed
from dartlab.checker.reading.labels import Label, read_label
from dartlab.checker.reading.lexicon import Metric, combined, metric_named, metric_of
from dartlab.checker.reading.mentions import Scene
from dartlab.checker.reading.neighbours import NEIGHBOURS, has, has_any
from dartlab.checker.reading.quantities import read_quantity
from dartlab.checker.reading.rivals import join_cast
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When, place

Cell = list[Token]
_WIDER = {
    **dict.fromkeys(("gross_profit", "operating_income", "pretax_income", "net_income_parent"), "net_income"),
    "current_assets": "total_assets",
    "current_liabilities": "total_liabilities",
}
_QUARTERS = ("first", "second", "third", "fourth")
_MARGINS = {"gross": "gross_margin", "operating": "operating_margin", "net": "net_margin"}
_DESCRIPTIVE = frozenset(
    {
        "업종",
        "산업",
        "industry",
        "sector",
        "시장",
        "market",
        "주요제품",
        "products",
        "순위",
        "rank",
        "#",
        "no.",
    }
)
_EXPLAINS = re.compile("what|mean|description|explan|설명|의미|뜻|쉽게|풀이")
_TOTALS = ("total", "sum", "합계", "계", "총액", "합산")
_CODES = frozenset(
    {
        "종목코드",
        "코드",
        "code",
        "ticker",
        "티커",
        "cik",
        "접수번호",
        "순위",
        "rank",
        "#",
        "no",
        "no.",
        "번호",
    }
)


def cell_contexts(
    rows: list[list[Cell]], context: Context, this_year: int
) -> Iterator[tuple[int, int, Context]]:
    """The context for every cell. `context` then holds what the table as a whole was about."""
    header = rows[0]
    titles = ["".join(token.text for token in cell).lower() for cell in header]
    columns = _along(header)
    for row in rows[1:]:
        for index, cell in enumerate(row):
            _settle(cell, titles[index] if index < len(titles) else "", index, columns)
    for index, column in enumerate(columns):
        if (
            index > 2
            and rows[1:]
            and not column.operation
            and _holds_movements([row[index] for row in rows[1:] if row[index:]])
        ):
            column.operation, column.unknown = "change", ()
    row_words = _row_words(rows[1:], titles)
    row_labels = _along(row_words)
    _resolve_changes(columns, row_labels)
    _resolve_changes(row_labels, columns)
    corner = replace(
        columns[0],
        unknown=tuple(
            token.text
            for token in header[0]
            if token.kind == "part" and token.text.lower() not in _DESCRIPTIVE
        ),
    )
    if titles[0] in {"quarter", "분기"}:
        corner.scene = Scene()  # it names the rows, of which one may be the year's total
    dated = [when for label in (*columns, *row_labels) for when in label.scene.whens if when.year]
    anchor = max(dated, key=lambda when: when.order) if dated else context.when
    base = replace(context, in_table=True, operation="", baseline=None, recent=[])
    base.part = None if any(when.quarter for when in dated) else base.part
    section = Label()
    used: list[Context] = []
    yield from ((0, index, replace(base)) for index in range(len(header)))
    for number, (row, row_label) in enumerate(zip(rows[1:], row_labels, strict=True), 1):
        if not any(row[1:]) and len(row) > 1:
            section = row_label
        is_header = _is_header(row)
        for index, cell in enumerate(row):
            column = columns[index] if index < len(columns) else Label(unknown=("a cell with no header",))
            if is_header and 0 < index < len(columns) and _only_frames(cell):
                columns[index] = _merged(column, read_label(cell))  # a second row of headers
            labels = (corner, section, row_label, column) if index else (corner, section)
            cell_context = _context_of(base, labels, anchor, this_year)
            if _has_figure(cell):
                used.append(replace(cell_context))
            yield number, index, cell_context
    _carry_on(context, [each for each in used if not each.operation])


def _holds_movements(cells: list[Cell]) -> bool:
    """A column of notes that says 증가, "down" or 흑자전환."""
    said = [cell[0] for cell in cells if len(cell) == 1]
    moves = any(token.kind in {"up", "down"} or token.text.endswith("전환") for token in said)
    return (moves and not any(map(_has_figure, cells))) or all(
        len(cell) == 2 and cell[0].kind in {"up", "down"} for cell in cells
    )


def _has_figure(cell: Cell) -> bool:
    return has(cell, "number")


def _is_header(row: list[Cell]) -> bool:
    return not any(map(_has_figure, row)) and not has_any(row[0], ("company", "period"))


def _only_frames(cell: Cell) -> bool:
    kinds = {token.kind for token in cell}
    framing = {
        "period",
        "company",
        "consolidated",
        "separate",
        "units",
        "forecast",
        "metric",
        "variant",
        "owners",
    }
    return (
        len(cell) <= 5
        and bool(kinds & framing)
        and kinds <= framing | {"glue", "open", "close", "comma", "plain", "code"}
    )


def _settle(cell: Cell, title: str, index: int, columns: list[Label]) -> None:
    """A cell's place decides what its digits are: a rank, a code, a negative in brackets, or not a year."""
    words = [token for token in cell if token.kind != "cite"]
    if words and negate_bracketed(cell, cell.index(words[0])):
        return
    if not words or len(words) > 2:
        return
    token = words[0]
    column = columns[index] if index < len(columns) else Label()
    valued = index > 0 and (column.names_metric or bool(column.scene.whens or column.scene.companies))
    if token.kind == "number" and token.value.kind == "bare" and token.text.isdigit():
        if title in _CODES or (index == 0 and not title and len(token.text) < 3):
            token.kind, token.value = "code", "a code" if len(token.text) > 3 else "a list or footnote number"
    elif (
        token.kind in {"period", "company"}
        and token.text.replace(".", "").isdigit()
        and valued
        and (found := read_quantity(token.text, 0))
    ):
        token.kind, token.value = "number", found[0]


def _row_words(rows: list[list[Cell]], titles: list[str]) -> list[Cell]:
    """The cells that label each row. An empty one repeats the cell above, as merged cells are written."""
    above: dict[int, Cell] = {}
    found = []
    for row in rows:
        first = next((index for index, cell in enumerate(row) if index and _has_figure(cell)), 1)
        words: Cell = []
        is_header = _is_header(row)
        for index, cell in enumerate(row):
            if (index < len(titles) and _describes(titles[index], index)) or (index and _has_figure(cell)):
                continue
            if index < first:
                above[index] = cell = cell or (above.get(index, []) if any(row[index + 1 : first]) else [])
                words += cell
            elif _only_frames(cell) and not is_header:
                words += [token for token in cell if token.kind != "metric"]
            elif len(cell) <= 3:
                words += [token for token in cell if token.kind in {"part", "forecast"}]
        found.append(words)
    return found


def _describes(title: str, index: int) -> bool:
    return title in _DESCRIPTIVE or bool(index and _EXPLAINS.search(title))


def _along(cells: list[Cell]) -> list[Label]:
    labels: list[Label] = []
    before = Scene()
    for cell in cells:
        labels.append(label := read_label(cell, before))
        parts = [each.scene.metrics[-1] for each in labels[:4] if each.scene.metrics]
        if len(cell) == 1 and cell[0].text.lower() in _TOTALS and len(parts) == 2 and len(labels) < 5:
            label.scene.metrics, label.names_metric, label.unknown = (
                (combined(parts[0], "+", parts[1]),),
                True,
                (),
            )
        firms = [each.scene.companies[0] for each in labels[:NEIGHBOURS] if len(each.scene.companies) == 1]
        if (
            len(set(firms)) == len(labels) - 1 > 1
            and cell
            and cell[-1].text.lower() in (*_TOTALS, "combined")
        ):
            label.scene.companies, label.unknown = tuple(firms), ("합계",)  # a word for a sum
        before = label.scene if label.names_metric else before
    return labels


def _resolve_changes(axis: list[Label], across: list[Label]) -> None:
    """A column or row such as YoY or 증감 is about the ones before it."""
    run: list[Label] = []
    seen: list[Label] = []
    for label in axis:
        if not label.operation:
            run = [*run[-24:], label] if seen[-1:] == run[-1:] else [label]
            seen = [*seen[-24:], label]
            continue
        if not label.names_metric and not any(other.names_metric for other in across):
            named = [other for other in seen if other.names_metric and not other.operation]
            amounts = [
                other for other in named if other.scene.metrics and other.scene.metrics[-1].unit != "percent"
            ]
            source = named if not label.units or label.units.kind != "percent" else amounts
            if source:
                label.scene.metrics, label.unknown = (
                    source[-1].scene.metrics,
                    label.unknown + source[-1].unknown,
                )
                label.names_metric = True
        dated = [other for other in run if other.scene.whens]
        companies = [other.scene.companies for other in run if other.scene.companies]
        scopes = [other.scene.scope for other in run if other.scene.scope]
        is_between_companies = len(companies) == 2 and label.operation == "gap" and len(dated) < 2
        if dated and not (label.scene.whens or is_between_companies):
            latest = max(
                dated, key=lambda other: (not other.scene.whens[-1].relative, other.scene.whens[-1].order)
            )
            label.scene.whens, label.forecast = latest.scene.whens, label.forecast or latest.forecast
            label.scene.scope = label.scene.scope or latest.scene.scope
            label.scene.companies = label.scene.companies or latest.scene.companies
            older = sorted(
                (
                    when
                    for other in seen
                    if other is not latest
                    for when in other.scene.whens[-1:]
                    if when.relative or when.order < latest.scene.whens[-1].order
                ),
                key=lambda when: when.order,
            )
            if older and (
                not label.baseline
                or (label.operation == "cagr" and _spans(label, older[0], latest.scene.whens[-1]))
            ):
                label.baseline = Subject(when=older[0 if label.operation == "cagr" else -1])
        elif len(companies) == 2 and not label.baseline:
            # 차이(B−A) names last the one that is taken off.
            first, second = companies[::-1] if label.scene.companies == companies[0] else companies
            label.scene.companies, label.baseline = first, Subject(company=second[0])
            label.operation = "gap"
        elif len(scopes) == 2 and not label.baseline:
            label.scene.scope, label.baseline, label.operation = scopes[0], Subject(scope=scopes[1]), "gap"
        elif companies and not label.scene.companies:
            label.scene.companies = companies[-1]
        seen = [*seen[-24:], label]


def _spans(label: Label, first: When, last: When) -> bool:
    length = label.baseline.when.length if label.baseline and label.baseline.when else 0
    return length in (last.order[0] - first.order[0], last.order[0] - first.order[0] + 1)


def _merged(first: Label, second: Label) -> Label:
    whens = _joined_periods([*first.scene.whens, *second.scene.whens])
    scene = Scene(
        second.scene.companies or first.scene.companies,
        second.scene.metrics
        if second.names_metric and (second.scene.metrics or not first.scene.metrics)
        else first.scene.metrics,
        second.scene.whens if len(second.scene.whens) > 1 else (whens,) if whens else (),
        second.scene.scope or first.scene.scope,
        second.scene.profit or first.scene.profit,
        first.scene.variants | second.scene.variants,
    )
    keeps_units = (
        first.units and second.units and second.units.kind == "money" and first.units.kind != "money"
    )
    return Label(
        scene,
        second.operation or first.operation,
        second.baseline or first.baseline,
        first.units if keeps_units else second.units or first.units,
        first.forecast or second.forecast,
        first.assumed or second.assumed,
        first.falling or second.falling,
        second.is_generic if second.names_metric else first.is_generic,
        first.unknown + second.unknown,
        first.names_metric or second.names_metric,
        first.forms | second.forms,
    )


def _joined_periods(whens: list[When]) -> When | None:
    joined = None
    for when in whens:
        if joined and when.relative and not joined.relative:  # a column 전년 beside a row's own date
            joined = joined.earlier(when.years_back, when.quarters_back)
            continue
        joined = (joined.joined(when) if joined else None) or when
    return joined


def _context_of(base: Context, labels: tuple[Label, ...], anchor: When | None, this_year: int) -> Context:
    label = labels[0]
    for other in labels[1:]:
        label = _merged(label, other)
    scene, context = label.scene, replace(base)
    if scene.whens:
        when, above, context.own_years = scene.whens[-1], base.when, ()
        if above and above.quarter and not when.part and not when.month and (base.part or not above.year):
            when = replace(when, part=above.part, quarter=above.quarter)
        context.whens = (
            place(when, anchor if when.relative or not above else above, this_year, baseline=False),
        )
    if scene.companies:
        context.companies, context.stranger = scene.companies, ""
    context.falling = label.falling and label.operation == "change"
    is_titled = label.is_generic and _is_narrower(base.metrics, scene.metrics)
    if label.names_metric and not (is_titled or _is_one_form(base.metrics, scene.metrics)):
        context.metrics, context.qualifiers = scene.metrics, ()
    elif not label.operation:
        context.operation = base.operation
    context.scope, context.variants = scene.scope or base.scope, scene.variants or base.variants
    context.profit = scene.profit or base.profit
    context.operation = label.operation  # type: ignore[assignment]
    if label.baseline and label.baseline.when and not label.baseline.when.relative:
        label.baseline = replace(
            label.baseline, when=place(label.baseline.when, context.when, this_year, baseline=True)
        )
    context.baseline = label.baseline
    if label.units:
        currency = label.units.currency or (base.units.currency if base.units else None)
        keeps_scale = (
            label.units.kind == "money" and label.units.scale == 1 and base.units and not label.names_metric
        )
        context.units = base.units if keeps_scale else replace(label.units, currency=currency)
    context.forecast, context.assumed = base.forecast or label.forecast, base.assumed or label.assumed
    context.unknown, context.forms = base.unknown + label.unknown, label.forms or base.forms
    return context


def _is_narrower(titled: tuple[Metric, ...], headed: tuple[Metric, ...]) -> bool:
    accounts = [metric.accounts[0] for metric in (*titled, *headed)]
    return len(accounts) == 2 and _WIDER.get(accounts[0]) == accounts[1]


def _is_one_form(titled: tuple[Metric, ...], headed: tuple[Metric, ...]) -> bool:
    """Under a title about basic EPS, the header "EPS" is basic."""
    is_of_eps = len(titled) == len(headed) == 1 and headed[0].accounts == ("eps_basic", "eps_diluted")
    return is_of_eps and titled[0].accounts in {("eps_basic",), ("eps_diluted",)}


def _carry_on(context: Context, used: list[Context]) -> None:
    if not used:
        return
    whens = {when.order: when for each in used for when in each.whens if not each.forecast}
    order = sorted(whens)
    if order:
        first, last = whens[order[0]], whens[order[-1]]
        context.whens = (last,)
        context.span = replace(last, since=first) if len(order) > 1 else None
        context.baseline = Subject(when=first) if len(order) == 2 else None
    context.companies = tuple(dict.fromkeys(company for each in used for company in each.companies))[:12]
    join_cast(context.companies, context)
    years = {(each.companies, each.when) for each in used if not each.forecast}
    context.own_years = tuple(
        OwnYear(companies[0], when.year, is_fiscal=True)
        for companies, when in (years if len(years) == len(context.companies) == 2 else ())
        if companies and when and when.year and not when.quarter
    )
    metrics = {each.metrics for each in used}
    is_totalled = any(" + " in each.accounts[0] for each in used[-1].metrics)
    context.metrics = used[-1].metrics if len(metrics) == 1 or is_totalled else ()
    profits = {each.profit for each in used if each.profit and each.metrics == (each.profit,)}
    below_gross = [each for each in profits if each.accounts != ("gross_profit",)]
    context.profit = below_gross[0] if len(below_gross) == 1 else context.profit
    scopes = {each.scope for each in used}
    context.scope = scopes.pop() if len(scopes) == 1 else context.scope
    latest = [
        each for each in used if each.whens == context.whens and len(each.companies) == len(each.metrics) == 1
    ]
    context.units, context.operation = None, ""
    context.recent = [
        Subject(each.companies[0], each.metrics[0], each.when, each.scope)
        for each in latest
        if len(latest) == 2
    ]


def complete_rows(rows: list[list[Cell]], lead_in: str) -> None:
    """Under "Margin" the row "Gross" is the gross margin, and under "Quarter" the row "First" is Q1."""
    corner = " ".join(token.text for token in rows[0][0]).lower()
    for (label,), *cells in (row for row in rows[1:] if len(row[0]) == 1):
        word, figures = label.text.lower(), (each for cell in cells for each in cell if each.kind == "number")
        if word in _MARGINS and "margin" in (corner + lead_in.lower()):
            label.kind, label.value = "metric", metric_of(_MARGINS[word])
        elif word == "basic" and any(each[0] and each[0][0].kind == "diluted" for each in rows):
            label.kind, label.value = "metric", metric_of("eps_basic")
        elif word == "payout" and all(each.value.kind == "percent" for each in figures):
            label.kind, label.value = "metric", metric_named("payout_ratio|cash_payout_ratio")
        elif word in _QUARTERS and corner == "quarter":
            label.kind, label.value = "period", When(part="quarter", quarter=_QUARTERS.index(word) + 1)
