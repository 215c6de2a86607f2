"""Asking through a SessionPool, and reading a run's events as a strict client would."""

from contextlib import asynccontextmanager

import anyio

from dartlab.runtime import events as ev
from dartlab.runtime.sessions import Limits, SessionPool
from tests.support.fake_agent import NoTools, script


@asynccontextmanager
async def open_pool(tools=None, **limits):
    async with SessionPool(tools or NoTools(), "Cite evidence.", limits=Limits(**limits)) as pool:
        yield pool


def begin(session, *steps, can_approve=False, model=None):
    """A run of one turn, in which the fake agent follows `steps`."""
    prompt = script(*steps) if steps else "Hello?"
    return session.start_run(lambda run: run.turn(prompt), can_approve=can_approve, model=model)


async def follow(run, after=0):
    return [event async for batch in run.events(after) for event in batch]


async def ask(session, *steps, **options):
    """The result and the events of a whole run, which must be well-formed."""
    run = begin(session, *steps, **options)
    events = await follow(run)
    assert_well_formed(events)
    return await run.result(), events


async def first(run, kind, name=None):
    """Wait for an event of that type."""
    with anyio.fail_after(60):
        async for batch in run.events():
            for event in batch:
                if isinstance(event, kind) and (name is None or event.name == name):
                    return event
    raise AssertionError(f"the run ended with no {kind.__name__}")


def of(kind, events, name=None):
    return [event for event in events if isinstance(event, kind) and (name is None or event.name == name)]


def notices(events):
    return [event.content["text"] for event in of(ev.ActivitySnapshot, events)]


def shown_text(events):
    """What a client would have on screen after these events."""
    texts = {}
    for event in events:
        if isinstance(event, ev.MessagesSnapshot):
            texts = {message.id: message.content for message in event.messages}
        elif isinstance(event, ev.TextMessageContent):
            texts[event.message_id] = texts.get(event.message_id, "") + event.delta
        elif isinstance(event, ev.Custom) and event.name == ev.RETRACTION:
            texts.pop(event.value["messageId"], None)
    return "".join(texts.values())


def assert_well_formed(events):
    """The rules that AG-UI's client enforces, and DartLab's own for the end of a run."""
    assert of(ev.RunStarted, events) == [events[0]]
    assert of(ev.RunFinished, events) == [events[-1]]
    assert len(of(ev.RunError, events)) <= 1
    sequences = [event.sequence for event in events]
    assert sequences == sorted(sequences)
    assert of(ev.Custom, events, ev.GAP) or len(set(sequences)) == len(sequences)
    assert all(event.session_id and event.turn_id and event.timestamp for event in events)
    opened = set()
    for event in events:
        key = getattr(event, "tool_call_id", None) or getattr(event, "message_id", None)
        if isinstance(event, ev.TextMessageStart | ev.ToolCallStart):
            assert key not in opened
            opened.add(key)
        elif isinstance(event, ev.TextMessageContent | ev.ToolCallArgs):
            assert key in opened
        elif isinstance(event, ev.TextMessageEnd | ev.ToolCallEnd):
            opened.remove(key)
    assert not opened
