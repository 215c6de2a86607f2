from dartlab.runtime import events as ev
from dartlab.runtime.transcript import Transcript, coalesce


def message(message_id, text, phase=None):
    return [
        ev.TextMessageStart(message_id, phase),
        ev.TextMessageContent(message_id, text),
        ev.TextMessageEnd(message_id),
    ]


def call(call_id):
    return [
        ev.ToolCallStart(call_id, "EngineCall"),
        ev.ToolCallEnd(call_id),
        ev.ToolCallResult("r", call_id, ""),
    ]


def answer_of(*groups):
    transcript = Transcript()
    for events in groups:
        transcript.add(events)
    return transcript.answer()


def test_kind_19_text_before_a_tool_call_is_commentary_unless_the_runtime_says_otherwise():
    assert answer_of(message("a", "Checking."), call("c"), message("b", "258.9조")) == "258.9조"
    assert (
        answer_of(message("a", "258.9조", "answer"), call("c"), message("b", "Done", "commentary"))
        == "258.9조"
    )


def test_one_message_that_spans_a_tool_call_is_split_there():
    before, after = ev.TextMessageContent("a", "Checking. "), ev.TextMessageContent("a", "258.9조")
    assert answer_of([before], call("c"), [after]) == "258.9조"


def test_retracted_text_is_left_out_and_messages_are_paragraphs():
    retraction = [ev.Custom(ev.RETRACTION, {"messageId": "b"})]
    assert (
        answer_of(message("a", "One"), message("b", "Wrong"), retraction, message("c", "Two")) == "One\n\nTwo"
    )


def test_a_drivers_slips_are_repaired():
    transcript = Transcript()
    start, content, call_start = (
        ev.TextMessageStart("a"),
        ev.TextMessageContent("a", "x"),
        ev.ToolCallStart("c", "T"),
    )
    strays = [ev.TextMessageEnd("z"), ev.ToolCallArgs("z", "{}"), ev.ToolCallEnd("z")]
    assert transcript.add([content, start, call_start, call_start, *strays]) == [start, content, call_start]
    assert [event.kind for event in transcript.close()] == [
        "TEXT_MESSAGE_END",
        "TOOL_CALL_END",
        "TOOL_CALL_RESULT",
    ]


def test_endless_empty_messages_fill_the_turn_too():
    transcript = Transcript()
    transcript.add(ev.TextMessageStart(str(number)) for number in range(30_000))
    assert transcript.is_full
    assert len(transcript.close()) < 30_000


def test_only_neighbouring_deltas_of_one_message_and_kind_are_joined():
    text, thought = ev.TextMessageContent, ev.ReasoningMessageChunk
    deltas = [
        text("a", "1"),
        text("a", "2"),
        thought("a", "3"),
        text("a", "4"),
        text("b", "5"),
        ev.Raw(0),
        text("b", "6"),
    ]
    assert coalesce(deltas) == [text("a", "12"), *deltas[2:]]
