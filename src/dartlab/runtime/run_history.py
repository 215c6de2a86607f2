"""A session's latest runs, kept for replay within the ring's limits."""

from collections import deque
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from msgspec.structs import replace

from dartlab.runtime.events import AgentEvent, now_ms
from dartlab.runtime.ring import MAX_BYTES, MAX_EVENTS, gap
from dartlab.runtime.run import Run


class RunHistory:
    def __init__(self, session_id: str) -> None:
        self._session_id = session_id
        self._runs: deque[Run[Any]] = deque()

    @property
    def latest(self) -> Run[Any] | None:
        return self._runs[-1] if self._runs else None

    def add(self, run: Run[Any]) -> None:
        self._runs.append(run)

    def trim(self) -> None:
        while len(self._runs) > 1 and (
            sum(len(run.ring) for run in self._runs) > MAX_EVENTS
            or sum(run.ring.size for run in self._runs) > MAX_BYTES
        ):
            self._runs.popleft()

    async def replay(self, after: int, stored_sequence: int) -> AsyncGenerator[list[AgentEvent], None]:
        """`stored_sequence` is where the session stands if none of its runs is in memory."""
        runs = list(self._runs)
        newest = runs[-1].ring.last_sequence if runs else stored_sequence
        oldest = runs[0].ring.starts_after if runs else newest
        # A number that we never reached was given out before a crash, so its holder starts over too.
        if not oldest <= after <= newest:
            yield self._gap(after, oldest)
            after = oldest
        for run in runs:
            if after < run.ring.starts_after:  # another process ran the turns between
                yield self._gap(after, run.ring.starts_after)
            async with aclosing(run.events(after)) as batches:
                async for batch in batches:
                    after = batch[-1].sequence
                    yield batch

    def _gap(self, after: int, lost_up_to: int) -> list[AgentEvent]:
        return [
            replace(event, session_id=self._session_id, sequence=max(sequence, 0), timestamp=now_ms())
            for sequence, event in enumerate(gap(after, lost_up_to + 1, []), lost_up_to - 1)
        ]
