from hypothesis import given
from hypothesis import strategies as st

from dartlab.runtime import events as ev
from dartlab.runtime import ring as ring_module
from dartlab.runtime.ring import MAX_BYTES, MAX_EVENTS, Ring
from dartlab.runtime.transcript import Transcript
from tests.support.runs import assert_well_formed, of, shown_text


def new_ring():
    ring = Ring("s", "t", 0)
    ring.extend([ev.RunStarted("s", "t"), ev.TextMessageStart("m")])
    return ring


def write(ring, *events):
    for event in events:
        ring.extend([event])


def test_deltas_share_an_entry_and_a_reader_may_resume_inside_it():
    ring = new_ring()
    for number in range(1000):
        write(ring, ev.TextMessageContent("m", f"{number} "))
        assert [event.sequence for event in ring.read(number + 2)] == [number + 3]
    assert len(ring) < 10
    assert shown_text(ring.read(2 + 997)) == "997 998 999 "


def test_kind_24_a_reader_from_before_the_ring_gets_a_gap_and_then_the_whole_text():
    ring = new_ring()
    for number in range(300):
        write(ring, ev.TextMessageContent("m", f"{number} "), ev.Raw(number))
    assert len(ring) == MAX_EVENTS
    signal, snapshot, *rest = ring.read(5)
    assert (signal.name, signal.value) == (ev.GAP, {"afterSequence": 5, "resumesAt": rest[0].sequence})
    assert isinstance(snapshot, ev.MessagesSnapshot)
    assert shown_text([snapshot, *rest]) == "".join(f"{number} " for number in range(300))
    assert of(ev.Custom, ring.read(rest[0].sequence - 1)) == []


def test_the_ring_is_bounded_by_size_too():
    ring = new_ring()
    write(ring, *(ev.Raw("가" * 100_000) for _ in range(40)))
    assert MAX_BYTES - 400_000 < ring.size <= MAX_BYTES


def test_a_reader_who_keeps_up_meets_no_gap_in_a_burst():
    ring = new_ring()
    ring.extend([ev.Raw(number) for number in range(1000)])
    assert [event.event for event in ring.read(2)] == list(range(1000))


def test_an_open_approval_a_chart_and_a_research_pass_outlast_the_ring():
    ring = new_ring()
    lasting = [
        ev.Custom(ev.APPROVAL, {"approvalId": "a"}),
        ev.Custom(ev.CHART, {"ref": "t1"}),
        ev.ActivitySnapshot("p", "pass", {"name": "work"}),
    ]
    write(ring, *lasting, *map(ev.Raw, range(300)))
    _, _, approval, chart, activity, *_ = ring.read(2)
    assert (approval.value, chart.value, activity.content) == (
        lasting[0].value,
        lasting[1].value,
        lasting[2].content,
    )


STEPS = st.lists(
    st.sampled_from(["text", "text", "text", "next", "retract", "call", "raw", "read", "peek"]), max_size=60
)


@given(STEPS, st.integers(1, 8), st.data())
def test_kind_24_resuming_at_any_sequence_never_loses_or_doubles_text(steps, capacity, data):
    ring_module.MAX_EVENTS = capacity
    try:
        ring, transcript, message = Ring("s", "t", 0), Transcript(), 0
        written, seen = [], []
        write(ring, ev.RunStarted("s", "t"))
        for number, step in enumerate(steps):
            if step == "read":
                seen += ring.read(seen[-1].sequence if seen else 0)
            elif step == "peek":  # another reader
                ring.read(0)
            ended = ev.TextMessageEnd(str(message))
            events = {
                "text": [ev.TextMessageContent(str(message), f"{number} ")],
                "next": [ended],
                "retract": [ended, ev.Custom(ev.RETRACTION, {"messageId": str(message)})],
                "call": [ev.ToolCallEnd(f"c{number - 3}"), ev.ToolCallStart(f"c{number}", "T")],
                "raw": [ev.Raw(number)],
            }.get(step, [])
            message += step in {"next", "retract"}
            events = transcript.add(events)
            written += events
            write(ring, *events)
        write(ring, *transcript.close(), ev.RunFinished("s", "t", None))

        assert_well_formed(ring.read(0))
        whole = seen + ring.read(seen[-1].sequence if seen else 0)
        assert_well_formed(whole)
        assert shown_text(whole) == shown_text(written)
        # The connection may be cut after any event, even one in the middle of a batch.
        cut = whole[: data.draw(st.integers(1, len(whole)))]
        assert shown_text(cut + ring.read(cut[-1].sequence)) == shown_text(written)
    finally:
        ring_module.MAX_EVENTS = MAX_EVENTS
