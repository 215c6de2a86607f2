/** One question and its run, as a pure function of the run's events. */

import type { AnyEvent } from "../api/events";
import type { AskBody, AskResult, Custom, MessagesSnapshot } from "../api/schema";

export interface Question extends AskBody {
  question: string;
  /** What the user saw of the company and the template, which the request names by id. */
  labels?: { company?: string; template?: string };
}

export interface TextStep {
  kind: "text";
  id: string;
  text: string;
  phase?: "commentary" | "answer" | null;
}

export interface ToolStep {
  kind: "tool";
  id: string;
  name: string;
  args: string;
  output?: string;
  // "unknown": the run ended, or events were lost, before its result came.
  state: "running" | "done" | "failed" | "unknown";
}

export interface ApprovalStep {
  kind: "approval";
  id: string;
  title: string;
  detail: string;
  decision?: "allow" | "deny" | "cancelled";
}

export type Step =
  | TextStep
  | ToolStep
  | ApprovalStep
  | { kind: "reasoning"; id: string; text: string }
  | { kind: "notice" | "retry"; id: string; text: string }
  | { kind: "pass"; id: string; name: string; text: string; state: "running" | "done" | "unknown" };

export interface SavedChart {
  ref: string;
  title: string;
  spec: object;
}

export interface Turn {
  id: string;
  asked: Question;
  // "refused": the server started no run. "lost": the run's end never reached this browser.
  state: "running" | "finished" | "refused" | "lost";
  run?: { sessionId: string; turnId: string };
  agent?: { model: string | null; billing: string };
  sequence: number;
  steps: Step[];
  charts: SavedChart[];
  result?: AskResult;
  error?: string;
}

export function newTurn(id: string, asked: Question): Turn {
  return { id, asked, state: "running", sequence: 0, steps: [], charts: [] };
}

/** Replayed events and another run's events change nothing, so resuming never doubles text. */
export function applyEvent(turn: Turn, event: AnyEvent): Turn {
  const sequence = event.sequence ?? 0;
  if (turn.state !== "running" || (turn.run && event.turnId !== turn.run.turnId)) return turn;
  // Only deltas need the check. The rest can be repeated, and after a gap they reuse old numbers.
  if (sequence <= turn.sequence && "delta" in event) return turn;
  const run = turn.run ?? { sessionId: event.sessionId ?? "", turnId: event.turnId ?? "" };
  return withEvent({ ...turn, run, sequence: Math.max(sequence, turn.sequence) }, event);
}

export function endTurn(turn: Turn, state: Turn["state"], error?: string): Turn {
  const steps = turn.steps.map((step): Step => {
    if (step.kind === "approval") return { ...step, decision: step.decision ?? "cancelled" };
    return withoutSpinner(step);
  });
  return { ...turn, state, steps, error: turn.error ?? error };
}

/** The run's text, split into the answer being written and the steps that led to it. */
export function readTurn(turn: Turn): { activity: Step[]; draft: string } {
  const lastTool = turn.steps.findLastIndex((step) => step.kind === "tool");
  const lastPass = turn.steps.findLastIndex((step) => step.kind === "pass" && AGENT_PASSES.has(step.name));
  const pass = turn.steps[lastPass];
  const stillResearching = pass?.kind === "pass" && pass.name !== "compose";

  const isAnswer = (step: Step, position: number): step is TextStep => {
    if (step.kind !== "text" || step.phase === "commentary") return false;
    if (turn.result) return turn.result.answer.includes(step.text.trim());
    return !stillResearching && position > lastPass && (step.phase === "answer" || position > lastTool);
  };
  const draft = turn.steps.filter(isAnswer).map((step) => step.text);
  return {
    activity: turn.steps.filter((step, at) => !isAnswer(step, at) && !("text" in step && !step.text.trim())),
    draft: draft.filter(Boolean).join("\n\n"),
  };
}

// The passes of deep research in which the agent writes. Only the last one's text is the answer.
const AGENT_PASSES = new Set(["work", "critique", "compose"]);

function withEvent(turn: Turn, event: AnyEvent): Turn {
  switch (event.type) {
    case "TEXT_MESSAGE_START":
      return put(turn, { kind: "text", id: event.messageId, text: "" }, (step) => ({
        ...step,
        phase: event.phase,
      }));
    case "TEXT_MESSAGE_CONTENT":
    case "REASONING_MESSAGE_CHUNK": {
      const kind = event.type === "TEXT_MESSAGE_CONTENT" ? "text" : "reasoning";
      return put(turn, { kind, id: event.messageId, text: "" }, (step) => ({
        ...step,
        text: step.text + event.delta,
      }));
    }
    case "TOOL_CALL_START":
      return put(turn, toolStep(event.toolCallId), (step) => ({ ...step, name: event.toolCallName }));
    case "TOOL_CALL_ARGS":
      return put(turn, toolStep(event.toolCallId), (step) => ({ ...step, args: step.args + event.delta }));
    case "TOOL_CALL_RESULT":
      return put(turn, toolStep(event.toolCallId), (step) => ({
        ...step,
        output: event.content,
        state: event.isError ? "failed" : "done",
      }));
    case "STATE_SNAPSHOT":
      return { ...turn, agent: event.snapshot as Turn["agent"] };
    case "ACTIVITY_SNAPSHOT":
      return put(turn, { ...event.content, kind: event.activityType, id: event.messageId } as Step);
    case "MESSAGES_SNAPSHOT":
      return withSnapshot(turn, event);
    case "CUSTOM":
      return withCustom(turn, event);
    case "RUN_ERROR":
      return { ...turn, error: event.message };
    case "RUN_FINISHED":
      return endTurn({ ...turn, result: event.result as AskResult }, "finished");
    default:
      return turn;
  }
}

function withCustom(turn: Turn, { name, value }: Custom): Turn {
  switch (name) {
    case "approval": {
      const { approvalId, title, detail } = value as { approvalId: string; title: string; detail: string };
      return put(turn, { kind: "approval", id: approvalId, title, detail });
    }
    case "approval_resolved": {
      const decision = value.decision as ApprovalStep["decision"];
      const resolves = (step: Step) => step.kind === "approval" && step.id === value.approvalId;
      return { ...turn, steps: turn.steps.map((step) => (resolves(step) ? { ...step, decision } : step)) };
    }
    case "retraction":
      return { ...turn, steps: turn.steps.filter((s) => s.kind !== "text" || s.id !== value.messageId) };
    case "gap":
      return { ...turn, steps: turn.steps.map(withoutSpinner) };
    case "chart": {
      const chart = value as unknown as SavedChart;
      return { ...turn, charts: [...turn.charts.filter(({ ref }) => ref !== chart.ref), chart] };
    }
    default:
      return turn;
  }
}

function withSnapshot(turn: Turn, { messages }: MessagesSnapshot): Turn {
  const kept = turn.steps.filter((step) => step.kind !== "text" || messages.some(({ id }) => id === step.id));
  return messages.reduce<Turn>(
    (next, { id, content }) =>
      put(next, { kind: "text", id, text: "" }, (step) => ({ ...step, text: content })),
    { ...turn, steps: kept },
  );
}

function withoutSpinner(step: Step): Step {
  return "state" in step && step.state === "running" ? { ...step, state: "unknown" } : step;
}

function toolStep(id: string): ToolStep {
  return { kind: "tool", id, name: "", args: "", state: "running" };
}

/** Changes a step where it stands, or appends it. Without `change`, `fresh` replaces it. */
function put<S extends Step>(turn: Turn, fresh: S, change: (step: S) => Step = () => fresh): Turn {
  const position = turn.steps.findLastIndex((step) => step.kind === fresh.kind && step.id === fresh.id);
  if (position < 0) return { ...turn, steps: [...turn.steps, change(fresh)] };
  return { ...turn, steps: turn.steps.with(position, change(turn.steps[position] as S)) };
}
