from dartlab.research.live_text import UNCHECKED, WITHDRAWN, LiveText
from dartlab.runtime import events


def says(message_id, text, phase=None):
    return [events.TextMessageStart(message_id, phase), events.TextMessageContent(message_id, text)]


def retract(message_id):
    return [events.Custom(events.RETRACTION, {"messageId": message_id})]


def taken(*batches):
    text, chunks = LiveText(), []
    for batch in batches:
        text.follow(batch)
        chunks.append(text.take())
    return "".join(chunks)


def test_commentary_that_is_known_in_time_is_left_out():
    call = [events.ToolCallStart("c", "EngineCall")]
    assert (
        taken(says("a", "Checking.", "commentary"), says("b", "One moment.") + call, says("c", "Done."))
        == "Done."
    )


def test_retracted_text_is_dropped_or_if_too_late_said_to_be_withdrawn():
    assert taken(says("a", "285") + retract("a"), says("b", "258")) == "258"
    assert taken(says("a", "285"), retract("a"), says("b", "258")) == f"285{WITHDRAWN}258"


def test_a_snapshot_adds_only_what_was_missed():
    snapshot = events.MessagesSnapshot([events.SnapshotMessage("a", "assistant", "하나 둘 셋")])
    assert taken(says("a", "하나"), [snapshot], says("a", " 넷")) == "하나 둘 셋 넷"


def test_commentary_that_is_already_out_is_said_to_be_unchecked():
    call = [events.ToolCallStart("c", "EngineCall")]
    for answer_id in ("a", "b"):
        assert taken(says("a", "About 285."), call, says(answer_id, "258.")) == f"About 285.{UNCHECKED}258."
