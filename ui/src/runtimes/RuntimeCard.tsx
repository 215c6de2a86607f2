import { Check, ChevronDown, Ellipsis, Minus, X } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../api/routes";
import type { Readiness, RuntimeStatus } from "../api/schema";
import { IconButton } from "../common/IconButton";
import { Menu, MenuItem } from "../common/Menu";
import { Failure } from "../common/Notice";
import { Spinner } from "../common/Spinner";
import { t } from "../i18n";
import { ModelChoices, useChosenModel, useModelChange } from "./ModelChoices";
import { type Preparation, PrepareDialog } from "./PrepareDialog";
import { useRuntimeChange } from "./useRuntimes";

const AXES = ["install", "auth", "protocol", "grounding", "delivery", "ready"] as const;

export function RuntimeCard({ runtime }: { runtime: RuntimeStatus }) {
  const { runtimeId, displayName, readiness, isDefault } = runtime;
  const [preparing, setPreparing] = useState<Preparation>();
  const recheck = useRuntimeChange(() => api.probe(runtimeId));
  const makeDefault = useRuntimeChange(() => api.chooseDefault(runtimeId));
  const modelChange = useModelChange(runtimeId);
  const model = useChosenModel(runtimeId);
  const state = stateOf(runtime);

  return (
    <section className="card runtime" aria-label={displayName} data-state={state}>
      <header>
        <h3>{displayName}</h3>
        <span className="version clip">{runtime.version}</span>
        {isDefault && <span className="pill">{t.runtimes.default}</span>}
        <span className="pill" data-tone={TONES[state]}>
          {t.runtimes.states[state]}
        </span>
      </header>
      <ul className="axes">
        {AXES.map((axis) => (
          <Axis key={axis} axis={axis} value={readiness[axis]} absent={state === "absent"} />
        ))}
      </ul>
      <div className="runtime-words">
        {runtime.blockingReason && <p>{runtime.blockingReason}</p>}
        {runtime.billing && <p className="muted">{t.runtimes.billedTo(runtime.billing)}</p>}
        {runtime.registration === "outdated" && <p data-tone="warn">{t.runtimes.outdatedRegistration}</p>}
      </div>
      <Failure error={recheck.error ?? makeDefault.error ?? modelChange.error} />
      <footer>
        {state === "ready" || state === "untried" ? (
          <Link href={`/?runtime=${encodeURIComponent(runtimeId)}`} className="button primary">
            {t.runtimes.startChat}
          </Link>
        ) : state === "absent" || state === "loggedOut" ? (
          <button type="button" className="button" onClick={() => setPreparing("setup")}>
            {t.runtimes.prepare}
          </button>
        ) : (
          <button
            type="button"
            className="button"
            disabled={recheck.isPending}
            onClick={() => recheck.mutate()}
          >
            {t.runtimes.recheck}
          </button>
        )}
        {runtime.groundedReady && (
          <Menu
            trigger={
              <button type="button" className="button quiet">
                <span className="clip">
                  {t.runtimes.model}: {model ?? runtime.model ?? t.runtimes.ownModel}
                </span>
                <ChevronDown />
              </button>
            }
          >
            <ModelChoices runtimeId={runtimeId} onChange={modelChange.mutate} />
          </Menu>
        )}
        {recheck.isPending && <Spinner />}
        <Menu
          align="end"
          trigger={
            <IconButton label={t.nav.optionsFor(displayName)}>
              <Ellipsis />
            </IconButton>
          }
        >
          <MenuItem onSelect={() => recheck.mutate()}>{t.runtimes.recheck}</MenuItem>
          {readiness.install && (
            <>
              {!isDefault && (
                <MenuItem onSelect={() => makeDefault.mutate()}>{t.runtimes.makeDefault}</MenuItem>
              )}
              <MenuItem onSelect={() => setPreparing("login")}>{t.runtimes.login}</MenuItem>
              <MenuItem onSelect={() => setPreparing("mcp")}>{t.runtimes.connect}</MenuItem>
            </>
          )}
        </Menu>
      </footer>
      {preparing && (
        <PrepareDialog runtime={runtime} action={preparing} onClose={() => setPreparing(undefined)} />
      )}
    </section>
  );
}

const TONES = {
  ready: "good",
  absent: "neutral",
  loggedOut: "warn",
  untried: "warn",
  blocked: "bad",
  notReady: "bad",
};

function stateOf({ readiness, investmentReady, nextCommand }: RuntimeStatus): keyof typeof TONES {
  if (investmentReady) return "ready";
  if (!readiness.install) return "absent";
  if (readiness.auth === false) return "loggedOut";
  if (readiness.delivery === "blocked") return "blocked";
  // An agent that connects only at its first prompt is proved by asking it something.
  return nextCommand?.startsWith("dartlab ask") ? "untried" : "notReady";
}

function Axis({
  axis,
  value,
  absent,
}: {
  axis: keyof Readiness;
  value: Readiness[keyof Readiness];
  absent: boolean;
}) {
  const outcome =
    value === true || value === "verified"
      ? "passed"
      : value === false || value === "blocked"
        ? "failed"
        : "unknown";
  const Icon = { passed: Check, failed: X, unknown: Minus }[outcome];
  // Not having a runtime is no fault.
  const tone = outcome === "passed" ? "good" : outcome === "failed" && !absent ? "bad" : "neutral";
  return (
    <li data-tone={tone} data-axis={axis} data-outcome={outcome} title={t.runtimes.axisHints[axis]}>
      <Icon role="img" aria-label={t.runtimes.outcomes[outcome]} strokeWidth={2.5} />
      <span>{t.runtimes.axes[axis]}</span>
    </li>
  );
}
