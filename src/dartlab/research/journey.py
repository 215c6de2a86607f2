"""One question's journey: capsule, turn, figure check, result."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import anyio.to_thread

from dartlab.base.home import isolated_data
from dartlab.data.model import Entity
from dartlab.evidence.conversation import Conversation
from dartlab.evidence.outcomes import OutcomeLedger, is_evidence
from dartlab.evidence.refs import REF_ID_PATTERN
from dartlab.research import demo
from dartlab.research.coverage import runtime_coverage, summarise
from dartlab.research.result import AskRequest, AskResult, Quality
from dartlab.research.templates import find_template
from dartlab.runtime.events import CHART, Custom
from dartlab.runtime.launch import find_executable
from dartlab.runtime.manifest import Manifest
from dartlab.runtime.readiness_store import record_delivery
from dartlab.runtime.sessions import Run
from dartlab.runtime.turn import TurnResult
from dartlab.tools.endpoint import ToolEndpoint
from dartlab.tools.turn import ToolTurn

if TYPE_CHECKING:
    from dartlab.research.capsule import Capsule

T = TypeVar("T")
_REF_ID = re.compile(rf"\b{REF_ID_PATTERN}\b")


class Host(Protocol):
    tools: ToolEndpoint
    outcomes: OutcomeLedger


@dataclass
class Memory:
    """What a conversation's turns hand on to each other."""

    evidence: Conversation
    capsule: "Capsule | None" = None


class Journey:
    def __init__(
        self,
        host: Host,
        request: AskRequest,
        run: Run[AskResult],
        manifest: Manifest,
        memory: Memory,
        outcome_id: str | None = None,
    ) -> None:
        self.request = request
        self.run = run
        self.manifest = manifest
        self.memory = memory
        self.outcome_id = host.outcomes.start(run.session_id, manifest.runtime_id, outcome_id)
        self._host = host
        self._template = find_template(request.template) if request.template else None
        self._is_demo = manifest.runtime_id == demo.RUNTIME_ID
        loop = asyncio.get_running_loop()

        def show_chart(chart: dict[str, Any]) -> None:
            loop.call_soon_threadsafe(run.emit, Custom(CHART, chart))

        folder = demo.data_folder() if self._is_demo else None
        self.tools = ToolTurn(memory.evidence, self.outcome_id, folder, on_chart=show_chart)

    @property
    def targets(self) -> Sequence[Entity]:
        return self.memory.capsule.targets if self.memory.capsule else ()

    async def answer(self) -> AskResult:
        return await self.conclude(await self.turn(await self.prompt()))

    async def in_thread(self, work: Callable[[], T]) -> T:
        """Data and checking stay off the event loop, which other sessions' streams share."""

        def on_our_data() -> T:
            with isolated_data(self.tools.data_folder):
                return work()

        return await anyio.to_thread.run_sync(on_our_data)

    async def prompt(self) -> str:
        def build() -> str:
            from dartlab.data import companies
            from dartlab.research.capsule import build_capsule

            if self._is_demo:
                demo.prepare_data()
            self.memory.capsule = build_capsule(self.request, self.memory.capsule)
            self.tools.sector = companies.profile(self.targets[0]).industry if self.targets else None
            return self.memory.capsule.prompt_block

        guidance = self._template.text if self._template else ""
        return "\n\n".join(filter(None, (self.request.question, guidance, await self.in_thread(build))))

    async def turn(
        self, prompt: str, run: Run[Any] | None = None, manifest: Manifest | None = None
    ) -> TurnResult:
        """One turn of this conversation's agent, or of another `run` that shares its evidence."""
        run, manifest = run or self.run, manifest or self.manifest
        self.tools.attempts = 0
        self.tools.replies.clear()
        with self._host.tools.serving(run.session_id, self.tools):
            result = await run.turn(prompt)
        # A CLI that is not installed has its own axis, and must not stay blocked once it is.
        if not self._is_demo and find_executable(manifest):
            record_delivery(manifest.runtime_id, result, self.tools.attempts > 0)
        return result

    async def conclude(self, turn: TurnResult) -> AskResult:
        return await self.in_thread(lambda: self._conclude(turn))

    def _conclude(self, turn: TurnResult) -> AskResult:
        evidence, outcomes = self.memory.evidence, self._host.outcomes
        quality = self._assess(turn)
        # What the answer took from earlier turns must open under this outcome too.
        used = [figure.ref for figure in quality.figures if figure.ref] + _REF_ID.findall(turn.answer)
        evidence.journal.link(self.outcome_id, evidence.id, evidence.with_inputs(used))
        refs = evidence.of_outcome(self.outcome_id)
        outcomes.ground(self.outcome_id, refs)
        outcomes.deliver(
            self.outcome_id,
            status=turn.status,
            badge=quality.status,
            skills=self.tools.skills,
            tips=self.tools.tips,
        )
        result = AskResult(
            status=turn.status,
            answer=turn.answer,
            error=turn.error,
            session_id=self.run.session_id,
            runtime_id=self.manifest.runtime_id,
            outcome_id=self.outcome_id,
            quality=quality,
            refs=[summarise(ref) for ref in refs],
            runtime_coverage=runtime_coverage(evidence.journal.calls(self.outcome_id), refs),
            usage=turn.usage,
            notices=list(turn.notices),
        )
        if self._template and turn.answer and (missing := self._template.missing_sections(turn.answer)):
            result.notices.append(f"Missing sections: {', '.join(missing)}.")
        if self.request.remember:
            result.notices.append(self._remember(result))
        evidence.journal.prune()
        return result

    def _assess(self, turn: TurnResult) -> Quality:
        from dartlab.research.quality import assess

        capsule, evidence = self.memory.capsule, self.memory.evidence
        assert capsule is not None
        refs = evidence.refs()
        judge = partial(
            assess,
            turn.answer,
            question=self.request.question,
            capsule=capsule,
            refs=refs,
            status=turn.status,
        )
        try:
            if any(map(is_evidence, evidence.of_outcome(self.outcome_id))):
                return judge(grounded=True)
            # A follow-up may rest on earlier turns' evidence, but only by using some of it.
            if any(map(is_evidence, refs)):
                quality = judge(grounded=True)
                if any(figure.ref for figure in quality.figures):
                    return quality
            return judge(grounded=False)
        except Exception as error:  # the answer is delivered even so, and the reason shows
            reasons = [f"The figure check itself failed: {error!r}"]
            return Quality("failed" if turn.status == "failed" else "unverified", reasons)

    def _remember(self, result: AskResult) -> str:
        from dartlab.research.harvest import save_as_note

        if self._is_demo or result.status != "completed":
            return "No note was saved: only a completed answer on real data is remembered."
        return save_as_note(result, self)
