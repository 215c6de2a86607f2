"""Fetching ahead of need. Each step is recorded when it ends, so a second run resumes the first."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple, get_args

from dartlab.base.errors import ConflictError, DartLabError, UsageError
from dartlab.base.home import offline
from dartlab.data import access, fetching
from dartlab.data.freshness import Topic, due, fetched_at, mark_fetched, now
from dartlab.data.market import market_table
from dartlab.data.model import Entity, Market, Record
from dartlab.data.records import records
from dartlab.data.sources import http, keyless, mirror, sec
from dartlab.data.sources.errors import SourceError
from dartlab.data.statements.ingest import frame_paths

Progress = Callable[[str], None]
Outcome = Literal["fetched", "fresh", "no_data", "skipped", "failed"]
MARKET_YEARS = 5


class SyncStep(Record, frozen=True):
    subject: str
    topic: str
    outcome: Outcome
    detail: str


class SyncReport(Record, frozen=True):
    steps: tuple[SyncStep, ...]

    @property
    def ok(self) -> bool:
        """Not if anything failed, or if a company has no statements."""
        missing = [step for step in self.steps if step.topic == "statements" and step.outcome == "no_data"]
        return not missing and all(step.outcome != "failed" for step in self.steps)


class _Task(NamedTuple):
    name: str
    topic: Topic
    subject: str
    fetch: Callable[[], object]


def sync(
    queries: Sequence[str] = (),
    markets: Sequence[str] = (),
    progress: Progress | None = None,
    *,
    force: bool = False,
) -> SyncReport:
    """With no company and no market, refreshes the companies that were fetched before."""
    tell = progress or (lambda line: None)
    wanted: list[Market] = [market for market in get_args(Market) if market in map(str.upper, markets)]
    if unknown := set(map(str.upper, markets)) - set(wanted):
        raise UsageError(f"A market is KR or US, not {min(unknown)}.")
    if offline():
        raise ConflictError("DartLab is offline, so nothing can be fetched. Unset DARTLAB_OFFLINE.")
    if not queries and not wanted and not (queries := _fetched_before()):
        raise UsageError("Name companies, or a market with --market KR or --market US.")
    steps: list[SyncStep] = []
    tasks = [task for market in wanted for task in _market_tasks(market, tell)]
    for query in dict.fromkeys(queries):
        try:
            tasks += _company_tasks(access.company(query))
        except DartLabError as error:
            steps.append(SyncStep(query, "company", "failed", str(error)))
            tell(f"{query}: {error}")
    before = {task: fetched_at(task.topic, task.subject) for task in tasks}
    with http.stopping_at_refusals():
        for place, task in enumerate(tasks, 1):
            # One reply can serve several steps.
            untouched = fetched_at(task.topic, task.subject) == before[task]
            wanted_now = force or due(task.topic, task.subject)
            step = _run(task) if wanted_now and untouched else SyncStep(task.name, task.topic, "fresh", "")
            steps.append(step)
            tell(f"[{place}/{len(tasks)}] {step.subject} {step.topic}: {step.detail or step.outcome}")
    for market in wanted:
        tell(f"Preparing the {market} market for scans")
        market_table(market)
    return SyncReport(tuple(steps))


def _fetched_before() -> list[str]:
    rows = records().query(
        "SELECT subject FROM retrievals JOIN companies ON id = subject "
        "WHERE topic = 'statements' AND fetched_at IS NOT NULL"
    )
    return [row[0] for row in rows]


def _run(task: _Task) -> SyncStep:
    step = partial(SyncStep, task.name, task.topic)
    try:
        task.fetch()
    except SourceError as failure:
        outcomes: dict[str, Outcome] = {"no_data": "no_data", "auth_required": "skipped"}
        return step(outcomes.get(failure.kind, "failed"), str(failure))
    except DartLabError as error:
        return step("failed", str(error))
    mark_fetched(task.topic, task.subject)
    return step("fetched", "")


def _company_tasks(company: Entity) -> Iterator[_Task]:
    for topic, fetch in fetching.BY_TOPIC.items():
        yield _Task(company.name, topic, company.id, partial(fetch, company))
    if company.market == "KR" or company.code != company.id:  # a filer without a ticker has no price
        yield _Task(company.name, "prices", company.code, partial(fetching.prices, company.code))
        yield _Task(company.name, "quotes", company.code, partial(fetching.quotes, company))


def _market_tasks(market: str, tell: Progress) -> Iterator[_Task]:
    if market == "KR":
        yield _Task("KR", "listing", "kind", keyless.fetch_listing)
        yield _Task("KR", "market", "KR", partial(mirror.fetch_market_statements, tell))
        yield _Task("KR", "quotes", "KR", partial(mirror.fetch_market_quotes, tell))
        yield _Task("KR", "audit", "KR", partial(mirror.fetch_market_table, "auditOpinion", tell))
        yield _Task("KR", "dividends", "KR", partial(mirror.fetch_market_table, "dividend", tell))
    else:
        yield _Task("US", "listing", "sec", sec.fetch_tickers)
        for year in range(now().year, now().year - MARKET_YEARS, -1):
            yield _Task(
                f"US {year}", "market", f"US {year}", partial(sec.fetch_frames, frame_paths([year]), tell)
            )
