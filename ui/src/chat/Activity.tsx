/** What the agent did on the way to its answer, in time order. */

import {
  Brain,
  Check,
  ChevronRight,
  CircleAlert,
  Info,
  MessageSquareText,
  Minus,
  RotateCw,
} from "lucide-react";
import { useState } from "react";
import { Spinner } from "../common/Spinner";
import { show } from "../evidence/selection";
import { t } from "../i18n";
import { Approval } from "./Approval";
import { describeTool } from "./toolWords";
import type { Step, ToolStep, Turn } from "./turn";

const SHOWN_WHEN_DONE = 4;

export function Activity({ turn, steps }: { turn: Turn; steps: Step[] }) {
  const [expanded, setExpanded] = useState(false);
  const running = turn.state === "running";
  const folds = !running && steps.length > SHOWN_WHEN_DONE;
  const failures = steps.filter((step) => step.kind === "tool" && step.state === "failed").length;
  if (!steps.length) return null;
  return (
    <section className="activity" aria-label={t.activity.label}>
      {folds && (
        <button
          type="button"
          className="fold"
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        >
          <ChevronRight /> {t.activity.summary(steps.length, failures)}
        </button>
      )}
      {(expanded || !folds) && (
        <ol>
          {steps.map((step) => (
            <li key={`${step.kind} ${step.id}`} data-kind={step.kind}>
              <StepRow step={step} turn={turn} />
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}

function StepRow({ step, turn }: { step: Step; turn: Turn }) {
  switch (step.kind) {
    case "tool":
      return <ToolCard step={step} turnId={turn.id} />;
    case "approval":
      return <Approval step={step} sessionId={turn.run?.sessionId ?? ""} />;
    case "pass":
      return (
        <p className="step">
          <StateIcon state={step.state} /> <b>{t.passes[step.name] ?? step.text}</b>
        </p>
      );
    case "text":
    case "reasoning":
      return <Aside text={step.text} isReasoning={step.kind === "reasoning"} />;
    default:
      return (
        <p className="step">
          {step.kind === "retry" ? <RotateCw /> : <Info />} <span>{step.text}</span>
        </p>
      );
  }
}

/** Words before the answer. Their figures are not checked, and the reader is told so. */
function Aside({ text, isReasoning }: { text: string; isReasoning: boolean }) {
  return (
    <details className="aside">
      <summary className="step">
        {isReasoning ? <Brain /> : <MessageSquareText />}
        <span className="clip">{isReasoning ? t.activity.reasoning : text.slice(0, 200)}</span>
        {/\d/.test(text) && (
          <small className="pill" data-tone="neutral">
            {t.activity.unchecked}
          </small>
        )}
      </summary>
      <p>{text}</p>
    </details>
  );
}

function ToolCard({ step, turnId }: { step: ToolStep; turnId: string }) {
  const { action, subject } = describeTool(step);
  return (
    <button
      type="button"
      className="tool"
      data-state={step.state}
      onClick={() => show({ kind: "tool", turnId, callId: step.id })}
    >
      <StateIcon state={step.state} />
      <b>{action}</b>
      <span className="clip">{subject}</span>
      {step.state === "failed" && <small>{t.activity.failed}</small>}
    </button>
  );
}

function StateIcon({ state }: { state: ToolStep["state"] }) {
  if (state === "running") return <Spinner />;
  return state === "done" ? <Check /> : state === "failed" ? <CircleAlert /> : <Minus />;
}
