import { Building2, LayoutTemplate, Telescope } from "lucide-react";
import { memo, useDeferredValue } from "react";
import { Link } from "wouter";
import { Badge } from "../answer/Badge";
import { Prose } from "../answer/Prose";
import { Chart } from "../common/Chart";
import { Notice } from "../common/Notice";
import { Spinner } from "../common/Spinner";
import { t } from "../i18n";
import { Activity } from "./Activity";
import { useLinks } from "./runs";
import { Sources } from "./Sources";
import { TurnFooter } from "./TurnFooter";
import { readTurn, type Turn } from "./turn";

export const TurnView = memo(function TurnView({ turn, onRetry }: { turn: Turn; onRetry?: () => void }) {
  // Parsing a long answer again for each delta must not hold up typing or scrolling.
  const shown = useDeferredValue(turn);
  const { activity, draft } = readTurn(shown);
  const { result, state } = shown;
  const notices = result?.notices ?? [];
  const steps = activity.filter((step) => step.kind !== "notice" || !notices.includes(step.text));
  const text = result?.answer ?? draft;

  return (
    <article className="turn">
      <Asked turn={shown} />
      <Activity turn={shown} steps={steps} />
      {text && <Prose text={text} figures={result?.quality.figures} outcomeId={result?.outcomeId} />}
      {shown.charts.map(({ ref, title, spec }) => (
        <figure key={ref} className="saved-chart">
          <figcaption>{title}</figcaption>
          <Chart spec={spec} label={title} />
        </figure>
      ))}
      {state === "running" && <Progress turn={shown} writing={Boolean(draft)} />}
      {notices.map((notice) => (
        <Notice key={notice}>{notice}</Notice>
      ))}
      <Trouble turn={shown} onRetry={onRetry} />
      {state === "lost" && <Badge quality={{ status: "unverified" }} ending="lost" />}
      {result && (
        <>
          <Badge quality={result.quality} ending={result.status} outcomeId={result.outcomeId} />
          <Sources result={result} />
          <TurnFooter turn={shown} result={result} />
        </>
      )}
    </article>
  );
});

function Asked({ turn }: { turn: Turn }) {
  const { question, labels, deep } = turn.asked;
  return (
    <header className="asked">
      <h2>{question}</h2>
      <p>
        {labels?.company && (
          <span>
            <Building2 /> {labels.company}
          </span>
        )}
        {labels?.template && (
          <span>
            <LayoutTemplate /> {labels.template}
          </span>
        )}
        {deep && (
          <span>
            <Telescope /> {t.composer.deep}
          </span>
        )}
      </p>
    </header>
  );
}

function Progress({ turn, writing }: { turn: Turn; writing: boolean }) {
  const link = useLinks((links) => links[turn.id]) ?? "connected";
  const waitsOnStep = turn.steps.some((step) =>
    step.kind === "approval" ? !step.decision : "state" in step && step.state === "running",
  );
  if (link === "connected" && waitsOnStep && !writing) return null;
  const phase = writing ? "writing" : turn.agent ? "thinking" : "starting";
  return (
    <p className="step progress" role="status">
      <Spinner /> {t.progress[link === "connected" ? phase : link]}
    </p>
  );
}

function Trouble({ turn: { state, result, error }, onRetry }: { turn: Turn; onRetry?: () => void }) {
  const words = result ? result.error : error;
  const kind = state === "refused" || state === "lost" ? state : result?.status;
  if (!kind || kind === "completed" || kind === "cancelled") return null;
  const isFailure = kind === "refused" || kind === "failed";
  return (
    <Notice
      tone={isFailure ? "bad" : "warn"}
      title={t.trouble[kind]}
      action={
        onRetry && (
          <div className="actions">
            {isFailure && (
              <Link href="/runtimes" className="button">
                {t.nav.runtimes}
              </Link>
            )}
            <button type="button" className="button" onClick={onRetry}>
              {t.common.retry}
            </button>
          </div>
        )
      }
    >
      {words}
    </Notice>
  );
}
