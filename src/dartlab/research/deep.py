"""Deep research: fixed passes, of which work, critique and compose are ordinary turns of the user's agent."""

from collections.abc import Iterator
from contextlib import aclosing, contextmanager

import anyio
from msgspec.structs import replace

from dartlab.research import deep_prompts as prompts
from dartlab.research.checkpoints import Checkpoint, Checkpoints
from dartlab.research.journey import Journey
from dartlab.research.result import AskResult
from dartlab.runtime import events
from dartlab.runtime.manifest import Manifest
from dartlab.runtime.sessions import Run, SessionPool
from dartlab.runtime.turn import TurnResult, Usage

_TITLES = {
    "brief": "Brief: targets, procedure and notes",
    "work": "Work: gathering evidence",
    "critique": "Critique: the other side",
    "compose": "Compose: writing the answer",
    "gate": "Gate: checking every figure",
    "harvest": "Harvest: what is worth keeping",
}
_CRITICS_OWN = (
    events.RunStarted,
    events.RunFinished,
    events.RunError,
    events.StateSnapshot,
    events.StateDelta,
)
_CANCEL_POLL_SECONDS = 0.1


class DartLabResearchGraph:
    def __init__(
        self, journey: Journey, pool: SessionPool, critic: Manifest | None, checkpoint: Checkpoint | None
    ) -> None:
        self._journey = journey
        self._pool = pool
        self._critic = critic
        self._checkpoints = Checkpoints(journey.memory.evidence.journal)
        self._checkpoint = checkpoint or Checkpoint(journey.run.session_id, journey.outcome_id)
        self._usage = Usage()
        self._notices: list[str] = []
        if checkpoint and checkpoint.finished:
            self._tell(f"Resuming deep research after its {checkpoint.finished[-1]} pass.")

    async def run(self) -> AskResult:
        from dartlab.research.harvest import proposals

        last = await self._write()
        with self._pass("gate"):
            ending = replace(last, usage=self._usage, notices=tuple(self._notices))
            result = await self._journey.conclude(ending)
        if result.status == "completed":
            with self._pass("harvest"):
                result.notices += await self._journey.in_thread(lambda: proposals(result, self._journey))
            self._checkpoints.clear(self._journey.request)
        elif self._checkpoint.finished:
            result.notices.append(f"Ask again to resume after the {self._checkpoint.finished[-1]} pass.")
        return result

    async def _write(self) -> TurnResult:
        journey = self._journey
        with self._pass("brief"):
            question = await journey.prompt()
            brief = await journey.in_thread(lambda: prompts.brief(journey))
        findings = ""
        if "work" not in self._checkpoint.finished:
            with self._pass("work"):
                work = await self._turn(prompts.work(question, brief))
            if work.status != "completed":
                return work
            findings = work.answer
            self._finished("work")
        with self._pass("critique"):
            critique = await self._critique(findings)
        if critique.status != "completed":
            return replace(critique, answer=findings)
        self._finished("critique")
        with self._pass("compose"):
            # Gate and harvest take no time, so compose needs no checkpoint, which could not hold its text.
            return await self._turn(prompts.compose(question, critique.answer if self._critic else ""))

    async def _critique(self, findings: str) -> TurnResult:
        journey, is_done = self._journey, "critique" in self._checkpoint.finished
        if self._critic is None:
            return TurnResult("completed") if is_done else await self._turn(prompts.critique(journey))
        # No text is stored, so a finished critique is fetched again from the critic's own conversation.
        if is_done and self._checkpoint.critic_session_id:
            result = await self._critics_turn(self._critic, prompts.RESTATE)
        else:
            prompt = await journey.in_thread(lambda: prompts.outside_critique(journey, findings))
            result = await self._critics_turn(self._critic, prompt)
        if result.status in ("completed", "cancelled"):
            return result
        self._tell(
            f"{self._critic.name} gave no critique ({result.error}). {journey.manifest.name} wrote it."
        )
        self._critic = None
        return await self._turn(prompts.critique(journey))

    async def _critics_turn(self, critic: Manifest, prompt: str) -> TurnResult:
        journey = self._journey
        known = self._checkpoint.critic_session_id
        session = self._pool.get(known) if known else self._pool.create(critic)
        self._checkpoint.critic_session_id = session.session_id

        async def conduct(run: Run[TurnResult]) -> TurnResult:
            return await journey.turn(prompt, run, critic)

        async def cancel_with_ours() -> None:
            while not journey.run.cancelled:  # noqa: ASYNC110 - a run has a flag for this, but no event
                await anyio.sleep(_CANCEL_POLL_SECONDS)
            run.cancel()

        run = session.start_run(conduct, can_approve=False)
        async with anyio.create_task_group() as tasks, aclosing(run.events()) as batches:
            tasks.start_soon(cancel_with_ours)
            async for batch in batches:
                journey.run.emit(*(_as_commentary(e) for e in batch if not isinstance(e, _CRITICS_OWN)))
            tasks.cancel_scope.cancel()
        return self._counted(await run.result())

    async def _turn(self, prompt: str) -> TurnResult:
        return self._counted(await self._journey.turn(prompt))

    def _counted(self, result: TurnResult) -> TurnResult:
        self._usage += result.usage
        self._notices += result.notices
        return result

    def _tell(self, text: str) -> None:
        self._notices.append(text)
        self._journey.run.emit(events.notice(text))

    def _finished(self, name: str) -> None:
        if name not in self._checkpoint.finished:
            self._checkpoint.finished.append(name)
        self._checkpoints.save(self._journey.request, self._checkpoint)

    @contextmanager
    def _pass(self, name: str) -> Iterator[None]:
        def show(state: str) -> None:
            content = {"name": name, "text": _TITLES[name], "state": state}
            self._journey.run.emit(events.ActivitySnapshot(f"pass-{name}", "pass", content))

        show("running")
        yield
        show("done")


def _as_commentary(event: events.AgentEvent) -> events.AgentEvent:
    """A copy, since the session stamps it, with ids that cannot collide with our own agent's."""
    ids = {
        key: f"critic-{getattr(event, key)}" for key in ("message_id", "tool_call_id") if hasattr(event, key)
    }
    match event:
        case events.TextMessageStart():
            return replace(event, phase="commentary", **ids)
        case events.Custom(name=events.RETRACTION):
            return replace(event, value={"messageId": f"critic-{event.value['messageId']}"})
    return replace(event, **ids)
