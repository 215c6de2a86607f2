"""One conversation's evidence, and the recorder that adds to it where a tool runs."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from dartlab.base.errors import DartLabError, NotFoundError
from dartlab.data.model import Document, Fact
from dartlab.evidence.journal import LINK_REF, Journal, decode_ref
from dartlab.evidence.refs import PREFIXES, Grid, Ref, RefKind

MAX_REF_BYTES = 64 * 1024
MAX_REFS = 20_000
_PREVIEW_CHARACTERS = 4_000

_Identity = tuple[Fact, tuple[str, ...]] | Document


class Conversation:
    def __init__(self, journal: Journal, conversation_id: str) -> None:
        self.journal = journal
        self.id = conversation_id
        self._refs: dict[str, Ref] = {}
        self._ids: dict[_Identity, str] = {}
        self._position = 0

    def refs(self) -> list[Ref]:
        self._catch_up()
        return list(self._refs.values())

    def of_outcome(self, outcome_id: str) -> list[Ref]:
        rows = self.journal.database.query(
            "SELECT ref_id FROM outcome_refs WHERE outcome_id = ?", (outcome_id,)
        )
        linked = {row["ref_id"] for row in rows}
        return [ref for ref in self.refs() if ref.id in linked]

    def get(self, ref_id: str) -> Ref:
        if ref_id not in self._refs:
            self._catch_up()
        if ref_id not in self._refs:
            raise NotFoundError(f"There is no ref {ref_id} in this conversation.")
        return self._refs[ref_id]

    def with_inputs(self, ref_ids: Iterable[str]) -> list[str]:
        """These refs and all that they were built from."""
        found: dict[str, None] = {}
        waiting = list(ref_ids)
        while waiting:
            if (ref_id := waiting.pop()) in self._refs and ref_id not in found:
                found[ref_id] = None
                waiting.extend((*self._refs[ref_id].inputs, *self._refs[ref_id].members))
        return list(found)

    def whole_fact(self, ref_id: str) -> Fact:
        ref = self.get(ref_id)
        if ref.fact is None:
            raise NotFoundError(f"{ref_id} is a {ref.kind} ref, not a value. Value refs look like v3.")
        return replace(ref.fact, inputs=tuple(map(self.whole_fact, ref.inputs)))

    @contextmanager
    def recording(self, outcome_id: str, tool: str, call_id: str) -> Iterator["Recorder"]:
        """All of the block's refs are saved, or none. Compute first: the journal is locked meanwhile."""
        with self.journal.database.transaction() as connection:
            self._catch_up()
            if len(self._refs) >= MAX_REFS:
                raise DartLabError(f"This conversation has its limit of {MAX_REFS:,} refs. Start a new one.")
            row = connection.execute("SELECT counters FROM conversations WHERE id = ?", (self.id,)).fetchone()
            recorder = Recorder(tool, call_id, msgspec.json.decode(row[0]) if row else {}, self._ids)
            yield recorder
            connection.executemany(
                "INSERT INTO refs (conversation_id, id, body) VALUES (?, ?, ?)",
                [(self.id, ref_id, body) for ref_id, body in recorder.bodies.items()],
            )
            connection.executemany(LINK_REF, [(outcome_id, self.id, ref_id) for ref_id in recorder.touched])
            connection.execute(
                """INSERT INTO conversations VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT (id) DO UPDATE SET counters = ?2, bytes = bytes + ?3, used_at = ?4""",
                (
                    self.id,
                    msgspec.json.encode(recorder.counters).decode(),
                    sum(map(len, recorder.bodies.values())),
                    time.time(),
                ),
            )
        self._catch_up()

    def _catch_up(self) -> None:
        """Another process may have added to this conversation."""
        for row in self.journal.database.query(
            "SELECT position, body FROM refs WHERE conversation_id = ? AND position > ? ORDER BY position",
            (self.id, self._position),
        ):
            ref = decode_ref(row["body"])
            self._refs[ref.id] = ref
            if identity := (ref.fact, ref.inputs) if ref.fact else ref.document:
                self._ids[identity] = ref.id
            self._position = row["position"]


class Recorder:
    """Gives out ref ids. A fact or document that the conversation already has keeps its id."""

    def __init__(
        self, tool: str, call_id: str, counters: dict[str, int], known: dict[_Identity, str]
    ) -> None:
        self.counters = counters
        self.bodies: dict[str, bytes] = {}
        self.touched: dict[str, None] = {}
        self._tool = tool
        self._call_id = call_id
        self._known = known
        self._added: dict[_Identity, str] = {}
        # Inputs form a graph with much sharing; the fact is held so that its id() is not reused.
        self._visited: dict[int, tuple[Fact, str]] = {}

    def value(self, fact: Fact) -> str:
        if id(fact) not in self._visited:
            inputs = tuple(map(self.value, fact.inputs))
            flat = replace(fact, inputs=())
            ref_id = self._once((flat, inputs), "value", fact.label, fact=flat, inputs=inputs)
            self._visited[id(fact)] = fact, ref_id
        return self._visited[id(fact)][1]

    def document(self, document: Document) -> str:
        kind: RefKind = "web" if document.kind == "news" else "doc"
        return self._once(document, kind, document.title, document=document)

    def table(self, title: str, grid: Grid) -> str:
        return self._add("table", title, grid=grid)

    def other(self, kind: RefKind, title: str, detail: dict[str, Any], inputs: Iterable[str] = ()) -> str:
        return self._add(kind, title, detail=detail, inputs=tuple(inputs))

    def _once(self, identity: _Identity, kind: RefKind, title: str, **content: Any) -> str:
        ref_id = self._known.get(identity) or self._added.get(identity)
        if ref_id is None:
            ref_id = self._added[identity] = self._add(kind, title, **content)
        self.touched[ref_id] = None
        return ref_id

    def _add(self, kind: RefKind, title: str, **content: Any) -> str:
        self.counters[kind] = self.counters.get(kind, 0) + 1
        ref = Ref(f"{PREFIXES[kind]}{self.counters[kind]}", kind, title, self._tool, self._call_id, **content)
        body = msgspec.json.encode(ref)
        self.bodies[ref.id] = body if len(body) <= MAX_REF_BYTES else msgspec.json.encode(_preview(ref))
        self.touched[ref.id] = None
        return ref.id


def _preview(ref: Ref) -> Ref:
    ref = replace(ref, title=ref.title[:200], preview=True)
    if ref.document:
        return replace(ref, document=replace(ref.document, text=ref.document.text[:_PREVIEW_CHARACTERS]))
    if ref.fact:
        return replace(ref, fact=replace(ref.fact, formula="", warnings=ref.fact.warnings[:5]), inputs=())
    text = msgspec.json.encode(ref.grid or ref.detail).decode()[:_PREVIEW_CHARACTERS]
    return replace(ref, grid=None, inputs=(), detail={"preview": text})
