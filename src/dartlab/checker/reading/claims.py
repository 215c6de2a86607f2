"""What a figure claims, and what the text around it has established."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from dartlab.checker.reading.layout import Passage
from dartlab.checker.reading.lexicon import Metric
from dartlab.checker.reading.quantities import Quantity, Units
from dartlab.checker.reading.runs import Run
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When
from dartlab.data.model import Entity, Scope

# change: against another period, company or account, in percent, points, money or times.
# share: one figure as a percentage of another. sum: of two companies' figures.
Operation = Literal["level", "change", "cagr", "share", "sum"]
History = Literal["record", "first", "streak", "turn", "steady"]


class Subject(Struct, frozen=True, gc=False):
    """None is what the words leave open."""

    company: Entity | None = None
    metric: Metric | None = None
    when: When | None = None
    scope: Scope | None = None


class Claim(Struct, gc=False):
    start: int
    end: int
    quantity: Quantity | None = None
    subjects: tuple[Subject, ...] = ()  # several when one figure is said of each
    operation: Operation = "level"
    against: Subject | None = None  # a relative period in it counts back from the subject's
    plus: tuple[Subject, ...] = ()  # further companies, where the figure is of them all together
    overruled: Subject | None = None  # another period or scope that the words give it: see overruled.py
    direction: int = 0  # rose or fell
    merit: int = 0  # improved or worsened
    pace: int = 0  # a rate of growth quickened or slowed
    pace_since: When | None = None  # the period of the rate that it is set against
    sign: int = 0  # from a word such as 적자 or "outflow"
    sinks: bool = False  # "fell to a loss": it is the result that falls, not the loss
    turned: bool = False  # 흑자 전환: the period before had the other sign
    lasts: bool = False  # 적자 지속: the period before had the same sign
    unsigned: bool = False  # a gap, which is the same either way round
    forecast: bool = False
    variants: frozenset[str] = frozenset()
    averaged: bool = False  # it is called an average
    dated_here: bool = False  # its period is named beside it, not carried from further up
    unknown: tuple[str, ...] = ()  # words that may change its meaning; a cited fact's label can explain them
    lead: tuple[str, ...] = ()  # its account as written, to find it in a cited document
    span: When | None = None  # the range of periods that it is said of
    months: int = 0  # "over three months", for a return or a volatility
    headers: tuple[str, ...] = ()  # of a cell, as written: the title, the column, and the row's cells of text
    doubt: str = ""  # why it cannot be judged
    exempt: str = ""  # why it is no claim
    assumed: bool = False
    in_place_of_filed: bool = False  # an amount assumed of the company and period under discussion
    between: "tuple[Claim, Claim] | None" = None  # a ranking: of one stated figure against another
    history: History | None = None  # what is said of the past of the figure in `between`
    streak: int = 0  # years in a row; before a turn, those with the other sign
    cites: tuple[str, ...] = ()
    shared_cites: tuple[str, ...] = ()  # of a later figure in the sentence, which may speak for this one too


class Bearing(Struct, gc=False):
    """A direction word with no figure of its own. Where there are several of a thing, it may mean any."""

    start: int
    end: int
    way: int
    is_merit: bool  # improved or worsened
    ranks: bool  # "higher" may be on a rival or another account, where "rose" is on an earlier period
    metrics: tuple[Metric, ...]
    companies: tuple[Entity, ...]
    names_company: bool  # as the one that is higher, so that a rival is meant if there is one
    whens: tuple[When, ...]  # that its sentence names
    usual: When | None  # the period under discussion
    scopes: tuple[Scope | None, ...]
    base: Subject | None
    run: Run | None = None  # that it has gone on for
    pace: int = 0  # faster or slower than the base, or than some other account or company
    # shift: the pace is set against its own earlier one. peak: it is above the periods beside it, and
    # extreme: above all that the text gives; or below them, if the way is down. losses: all through the run.
    course: Literal["", "shift", "peak", "extreme", "losses"] = ""


class OwnYear(Struct, frozen=True, gc=False):
    company: Entity
    year: int
    is_fiscal: bool  # and called so


class Context(Struct, gc=False):
    """What carries on from earlier sentences, headings and table headers."""

    companies: tuple[Entity, ...] = ()
    metrics: tuple[Metric, ...] = ()
    whens: tuple[When, ...] = ()
    scope: Scope | None = None
    span: When | None = None  # the last stretch of time spoken of, for 같은 기간
    looked_back: When | None = None  # what the last sentence said "a year earlier" of
    part: When | None = None  # the quarter or half that a title names, for the bare years under it
    since: When | None = None  # the one year that the last sentence named, as in "since 2021"
    named_span: When | None = None  # the last that was written as a range
    baseline: Subject | None = None
    operation: Operation | Literal["gap", ""] = ""
    units: Units | None = None
    in_table: bool = False
    row: str = ""  # the first cell of the row, as written
    profit: Metric | None = None  # what "a loss" or "the margin" refers to
    forecast: bool = False
    assumed: bool = False
    variants: frozenset[str] = frozenset()
    forms: frozenset[str] = frozenset()  # that a title gives the accounts under it: see narrowings.py
    changes: frozenset[str] = frozenset()  # the kinds of figure that a title such as 증가율 makes changes
    falling: bool = False  # under a header such as 감소율
    listing: bool = False  # in the items of a list
    unknown: tuple[str, ...] = ()  # from a heading or a header, for all that stands under it
    qualifiers: tuple[str, ...] = ()  # of the account that carries on
    stranger: str = ""  # a company that we do not know has taken over as the subject
    recent: list[Subject] = field(default_factory=list)  # the last figures' subjects, for 각각
    stated: list[tuple[Quantity, Subject]] = field(default_factory=list)  # the last amounts, for workings
    last_stated: list[tuple[Metric | None, str]] = field(default_factory=list)  # account and kind of number
    last_claims: list[Claim] = field(default_factory=list)  # of the last sentence, but for its baselines
    cast: tuple[Entity, ...] = ()  # all that the text has ranked or given figures for
    rivals: tuple[Entity, ...] = ()  # that the last sentence ranked the subject against, with no figure
    on_revenue: tuple[Quantity, Metric, Quantity] | None = None  # "a profit of $1B on sales of $9B"
    own_years: tuple[OwnYear, ...] = ()  # of the last two companies
    whole: Metric | None = None  # that the last sentence gave a share of
    titled_whole: Metric | None = None  # that a title gives its figures as shares of
    ratio: Metric | None = None  # the last one spoken of
    dividends: bool = False  # they are the topic, and so what was "paid"

    def copy(self) -> "Context":
        return replace(self)

    @property
    def when(self) -> When | None:
        if len(self.whens) > 1:
            return max(self.whens, key=lambda when: when.order)
        return self.whens[0] if self.whens else None


class Remark(Struct, gc=False):
    """A sentence or a cell, with what it is about: for the claims that are not numbers."""

    passage: Passage
    tokens: list[Token]
    kinds: set[str]  # of its tokens
    context: Context
    heading: str  # the words of the heading, lead-in or headers above it
    leads_in: bool = False  # to a list or a table

    @property
    def span(self) -> tuple[int, int]:
        """In the passage."""
        return self.tokens[0].start, min(
            self.tokens[-1].end + len(self.tokens[-1].particle), len(self.passage.text)
        )


class Reading(Struct):
    claims: list[Claim] = field(default_factory=list)  # with offsets into the source
    movements: list[Claim] = field(default_factory=list)  # stated in words alone
    bearings: list[Bearing] = field(default_factory=list)
    citations: list[tuple[int, int, tuple[str, ...]]] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
