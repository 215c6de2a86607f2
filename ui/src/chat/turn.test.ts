import { expect, test } from "vitest";
import type { AnyEvent } from "../api/events";
import { applyEvent, newTurn, readTurn, type Turn } from "./turn";

const text = (messageId: string, delta: string) => ({ type: "TEXT_MESSAGE_CONTENT", messageId, delta });
const call = (toolCallId: string) => ({ type: "TOOL_CALL_START", toolCallId, toolCallName: "EngineCall" });
const custom = (name: string, value: object) => ({ type: "CUSTOM", name, value });
const finished = (answer: string) => ({ type: "RUN_FINISHED", result: { answer } });
const pass = (name: string, state = "running") => ({
  type: "ACTIVITY_SNAPSHOT",
  messageId: name,
  activityType: "pass",
  content: { name, state, text: name },
});

/** Events are numbered on from where the turn stands, unless they bring their own number. */
function play(events: object[], from: Turn = newTurn("t", { question: "?" })): Turn {
  return events.reduce<Turn>(
    (turn, event) => applyEvent(turn, { turnId: "run", sequence: turn.sequence + 1, ...event } as AnyEvent),
    from,
  );
}

test("a replayed delta is not added twice", () => {
  const turn = play([text("m", "가"), text("m", "나"), { ...text("m", "나"), sequence: 2 }, text("m", "다")]);
  expect(readTurn(turn).draft).toBe("가나다");
});

test("another run's events change nothing", () => {
  const turn = play([text("m", "ours")]);
  expect(play([{ ...finished("theirs"), turnId: "other" }], turn)).toBe(turn);
});

test("text before a tool call is commentary, unless the runtime says that it is the answer", () => {
  const { activity, draft } = readTurn(play([text("a", "Looking."), call("c"), text("b", "It is 5%.")]));
  expect([activity.map((step) => step.id), draft]).toEqual([["a", "c"], "It is 5%."]);

  const start = { type: "TEXT_MESSAGE_START", messageId: "a", phase: "answer" };
  expect(readTurn(play([start, text("a", "5%."), call("c")])).draft).toBe("5%.");
});

test("text that the result leaves out stays visible as commentary", () => {
  const turn = play([text("a", "Maybe 9%."), text("b", "It is 5%."), finished("It is 5%.")]);
  expect(readTurn(turn).activity).toMatchObject([{ text: "Maybe 9%." }]);
});

test("in deep research only the compose pass writes the answer", () => {
  const working = play([pass("work"), text("a", "Findings.")]);
  expect(readTurn(working).draft).toBe("");
  const checking = play([pass("work", "done"), pass("compose"), text("b", "Answer."), pass("gate")], working);
  expect(readTurn(checking).draft).toBe("Answer.");
  expect(readTurn(checking).activity.map((step) => step.id)).toEqual(["work", "a", "compose", "gate"]);
});

test("after a gap the snapshot replaces the text, and lost calls stop spinning", () => {
  const before = play([text("retracted", "x"), call("c"), text("m", "0 1 ")]);
  const reused = { sequence: before.sequence };
  const after = play(
    [
      { ...custom("gap", {}), ...reused },
      { type: "MESSAGES_SNAPSHOT", messages: [{ id: "m", content: "0 1 2 3 " }], ...reused },
      { type: "TEXT_MESSAGE_START", messageId: "m", ...reused },
      text("m", "4"),
    ],
    before,
  );
  expect(after.steps).toMatchObject([{ state: "unknown" }, { text: "0 1 2 3 4" }]);
});

test("a retraction drops its message", () => {
  const turn = play([text("a", "wrong"), custom("retraction", { messageId: "a" }), text("b", "right")]);
  expect(readTurn(turn)).toEqual({ activity: [], draft: "right" });
});

test("nothing is left running or waiting when the run ends", () => {
  const turn = play([call("c"), pass("work"), custom("approval", { approvalId: "p" }), finished("")]);
  expect(turn.steps).toMatchObject([{ state: "unknown" }, { state: "unknown" }, { decision: "cancelled" }]);
});
