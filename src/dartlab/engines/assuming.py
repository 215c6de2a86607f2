"""Choosing an assumption, and listing it with where it came from."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from msgspec.structs import replace
from pydantic.alias_generators import to_camel

from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Entity, Fact, Period
from dartlab.engines.measures import MEASURES, name_of
from dartlab.engines.overrides import Overrides
from dartlab.engines.report import Assumption
from dartlab.engines.sheet import Sheet

CONVENTION = "a convention, not measured"
Default = tuple[Fact | float, str]  # the value, and how it was found


def assumed(
    measure_id: str,
    value: float | Decimal,
    period: Period,
    company: Entity | None = None,
    variant: str = "assumed",
    currency: str | None = None,
) -> Fact:
    unit = (MEASURES.get(measure_id) or ACCOUNTS[measure_id]).unit
    return Fact(
        company,
        measure_id,
        name_of(measure_id),
        Decimal(str(value)),
        period,
        unit,
        currency if unit == "amount" else None,
        nature="assumed",
        variant=variant,
    )


@dataclass(frozen=True)
class Assuming:
    sheet: Sheet
    overrides: Overrides
    period: Period
    currency: str | None = None

    def constant(self, measure_id: str, value: float | Decimal, variant: str = "assumed") -> Fact:
        return assumed(measure_id, value, self.period, self.sheet.company, variant, self.currency)

    def carried(self, measure_id: str, record: Fact, variant: str = "assumed") -> Fact:
        """To carry the past forward is to assume it."""
        fact = self.constant(measure_id, record.value, variant)
        return replace(fact, formula="{0}", inputs=(record,), warnings=record.warnings)

    def choose(self, name: str, measure_id: str, default: Callable[[], Default]) -> Fact:
        """The override `name`, or else the default."""
        given = getattr(self.overrides, name)
        value, origin = default() if given is None else (given, "override")
        fact = (
            self.carried(measure_id, value) if isinstance(value, Fact) else self.constant(measure_id, value)
        )
        self.record(name, fact, origin)
        return fact

    def flag(self, name: str, why: str) -> None:
        listed = self.sheet.assumptions[name]
        self.sheet.assumptions[name] = replace(listed, extreme=listed.extreme or why)

    def record(self, name: str, value: Fact | str, origin: str, extreme: str = "") -> None:
        if isinstance(value, Fact):
            extreme = extreme or self.overrides.extreme(name, value.value)
        self.sheet.assumptions[name] = Assumption(to_camel(name), value, origin, extreme)
