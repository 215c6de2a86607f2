"""One account through time: the periods that were filed, and those that follow from them."""

import datetime as dt
from collections.abc import Mapping, Sequence
from decimal import Decimal

from msgspec.structs import replace

from dartlab.data.statements.periods import Span
from dartlab.data.statements.vintages import Reading, cite, preferring_receipts, warned

# A restatement below this share of the derived figure cannot change what the figure says.
_MATERIAL = Decimal("0.005")
_SAME_DAY = dt.timedelta(days=20)  # the SEC's data sets round dates to month ends
_DAY = dt.timedelta(days=1)
_ACROSS = "Derived across a restatement: {}. The inputs may be on different bases."


class History:
    def __init__(self, filed: Mapping[Span, list[Reading]], refusals: Mapping[Span, str]) -> None:
        self.filed = filed
        self.refusals = refusals
        # Per-share figures and share counts are averages over their own period, and do not add up.
        self.additive = all(readings[0].fact.unit == "amount" for readings in filed.values())
        # A filed payment may be positive in one report and negative in the next.
        self.signs_vary = False
        self.only_grows = False  # through the year, as revenue and payments do
        self._ends = {span[:2] for span in filed}
        self._readings: dict[Span, Sequence[Reading]] = {}

    def refusing(self, reasons: Mapping[Span, str]) -> "History":
        kept = {span: readings for span, readings in self.filed.items() if span not in reasons}
        return History(kept, {**self.refusals, **reasons})

    def readings(self, span: Span) -> Sequence[Reading]:
        """Oldest first. Empty if the period was neither filed nor can be derived."""
        if span[:2] not in self._ends:
            return ()
        if span not in self._readings:
            self._readings[span] = self._find(span)
        return self._readings[span]

    def _find(self, span: Span) -> Sequence[Reading]:
        filed = self.filed.get(span, [])
        if not span.length or not self.additive or span in self.refusals:
            return filed
        if span.length > 1:
            return filed or (self._trailing(span) if span.kind == "ttm" else []) or self._total(span)
        if not filed:
            return self._quarter(span)
        # A quarter that only a later report prints was known before that, by subtraction.
        known = filed[0].sheet.order
        if span.quarter == 1 or (known[0] - filed[0].fact.period.end).days < 200:
            return filed
        return [*(each for each in self._quarter(span)[:1] if each.sheet.order < known), *filed]

    def _quarter(self, span: Span) -> list[Reading]:
        for length in dict.fromkeys((span.quarter, 2)):
            whole, part = span.lasting(length), span.earlier(1, length - 1)
            if length > 1 and whole in self.filed and (parts := self.filed.get(part) or self._total(part)):
                return self._differences(span, whole, part, parts)
        return []

    def _differences(self, span: Span, whole: Span, part: Span, parts: Sequence[Reading]) -> list[Reading]:
        """One result for each time that both cumulative figures were presented on one basis."""
        wholes, parts = preferring_receipts(self.filed[whole]), preferring_receipts(parts)
        parts = [each for each in parts if any(_same_basis(each, other) for other in wholes)]
        pairs: list[tuple[Reading, Reading]] = []
        for minuend in wholes:
            known = [p for p in parts if p.sheet.order <= minuend.sheet.order and _same_basis(p, minuend)]
            if known and (not pairs or _moved_together(pairs[-1], (minuend, known[-1]))):
                pairs.append((minuend, known[-1]))
        if not pairs:
            if not parts or not _same_basis(parts[0], wholes[-1]):
                return []
            doubt = f"{part.label} is known only as a later report presented it, perhaps on another basis."
            return [_subtract(span, wholes[-1], parts[0], doubt)]
        results = []
        for pair, following in zip(pairs, [*pairs[1:], (wholes[-1], parts[-1])], strict=True):
            doubt = _later_doubt(whole, part, pair, following, is_last=pair is pairs[-1])
            if pair is pairs[0] and not doubt and self._basis_changed(whole, part, pair):
                doubt = _ACROSS.format(f"{cite(pair[0].fact.source)} restated the year before")
            if self.signs_vary and pair[0].value * pair[1].value < 0:
                doubt = "The two reports give this line opposite signs, which may be only a change of style."
            if self.only_grows and not doubt and pair[0].value < pair[1].value:
                doubt = f"{whole.label} is less than {part.label}, so the two reports count this differently."
            results.append(_subtract(span, *pair, doubt))
        return results

    def _basis_changed(self, whole: Span, part: Span, pair: tuple[Reading, Reading]) -> bool:
        """Whether the later report restated its comparative, when the earlier one had not yet."""
        change = self._restated_by(whole.year_before, pair[0])
        before = self._restated_by(part.year_before, pair[1])
        quarter = pair[0].value - pair[1].value
        return _matters(change, quarter) and not _matters(before, quarter)

    def _restated_by(self, span: Span, reading: Reading) -> Decimal:
        known = [each for each in self.filed.get(span, ()) if each.sheet.order <= reading.sheet.order]
        return known[-1].value - known[0].value if known else Decimal(0)

    def _trailing(self, span: Span) -> list[Reading]:
        """This year to date, plus last year, less last year to the same date, as they stood when filed."""
        to_date = span.lasting(span.quarter)
        last_year, last_to_date = Span(span.year - 1, 4, 4), to_date.year_before
        current = self.filed.get(to_date)
        if not current or last_year not in self.filed or last_to_date not in self.filed:
            return []
        now = current[0]
        year, before = (
            ([each for each in found if each.sheet.order <= now.sheet.order] or found[:1])[-1]
            for found in (self.filed[last_year], self.filed[last_to_date])
        )
        if not _same_basis(year, before) or not _follows(year, now):
            return []
        value = now.value + year.value - before.value
        doubt = ""
        if _matters(self._restated_by(last_to_date, before), value):
            doubt = _ACROSS.format(f"{last_to_date.label} has been restated")
        elif _matters(current[-1].value - now.value, value):
            doubt = f"{to_date.label} was later restated; this uses the figures as they stood then."
        start = before.fact.period.end + _DAY
        return [_derived(span, start, value, "{0} + {1} - {2}", (now, year, before), now, doubt)]

    def _total(self, span: Span) -> list[Reading]:
        """A period that no report gives whole, from the filed pieces that make it up."""
        pieces = self._pieces(span)
        results: list[Reading] = []
        for end in (0, -1) if len(pieces) > 1 else ():
            inputs = [preferring_receipts(self.filed[piece])[end] for piece in pieces]
            value = sum((each.value for each in inputs), Decimal(0))
            if all(map(_follows, inputs, inputs[1:])) and (not results or results[0].value != value):
                formula = " + ".join(f"{{{place}}}" for place in range(len(inputs)))
                newest = max(inputs, key=lambda each: each.sheet.order)
                doubt = "No report gives the whole year; this is the sum of its parts."
                start = inputs[0].fact.period.start
                results.append(
                    _derived(
                        span, start, value, formula, inputs, newest, doubt if span.kind == "year" else ""
                    )
                )
        return results

    def _pieces(self, span: Span) -> list[Span]:
        if span in self.filed:
            return [span]
        for length in range(span.length - 1, 0, -1):
            last = span.lasting(length)
            if last in self.filed and (before := self._pieces(span.earlier(length, span.length - length))):
                return [*before, last]
        return []


def _matters(change: Decimal, size: Decimal) -> bool:
    return abs(change) > abs(size) * _MATERIAL


def _same_basis(one: Reading, other: Reading) -> bool:
    starts = one.fact.period.start, other.fact.period.start
    if one.fact.currency != other.fact.currency or starts[0] is None or starts[1] is None:
        return False
    return abs(starts[0] - starts[1]) <= _SAME_DAY


def _follows(earlier: Reading, later: Reading) -> bool:
    start = later.fact.period.start
    if start is None or earlier.fact.currency != later.fact.currency:
        return False
    return abs(start - earlier.fact.period.end) <= _SAME_DAY


def _moved_together(old: tuple[Reading, Reading], new: tuple[Reading, Reading]) -> bool:
    """False when only the longer period was restated, so that the quarter would absorb the whole change."""
    quarter = old[0].value - old[1].value
    if new[1] is old[1]:
        return False
    return not _matters(new[0].value - old[0].value, quarter) or new[1].value != old[1].value


def _later_doubt(
    whole: Span, part: Span, pair: tuple[Reading, Reading], later: tuple[Reading, Reading], *, is_last: bool
) -> str:
    quarter = pair[0].value - pair[1].value
    whole_change, part_change = later[0].value - pair[0].value, later[1].value - pair[1].value
    # If the longer period then moved much less than the shorter, it already held the restatement.
    if _matters(part_change, quarter) and abs(whole_change) * 2 < abs(part_change):
        return _ACROSS.format(f"{part.label} was later restated in {cite(later[1].fact.source)}")
    if is_last and _matters(whole_change, quarter):
        return (
            f"{whole.label} was later restated but {part.label} was not presented again on that basis, "
            "so this quarter is derived from the earlier figures."
        )
    return ""


def _subtract(span: Span, whole: Reading, part: Reading, doubt: str) -> Reading:
    start = part.fact.period.end + _DAY
    newest = max(whole, part, key=lambda each: each.sheet.order)
    return _derived(span, start, whole.value - part.value, "{0} - {1}", (whole, part), newest, doubt)


def _derived(
    span: Span,
    start: dt.date | None,
    value: Decimal,
    formula: str,
    inputs: Sequence[Reading],
    newest: Reading,
    doubt: str,
) -> Reading:
    facts = tuple(each.fact for each in inputs)
    period = span.dated(start, max(fact.period.end for fact in facts))
    fact = replace(
        newest.fact, value=value, period=period, nature="derived", formula=formula, inputs=facts, warnings=()
    )
    return Reading(
        warned(fact, doubt, *(warning for each in facts for warning in each.warnings)), newest.sheet
    )
