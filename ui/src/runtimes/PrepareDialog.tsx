/** Every command that changes the machine is shown first, and runs only under the digest that was shown. */

import { useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { api } from "../api/routes";
import type { RuntimeStatus } from "../api/schema";
import { WebLink } from "../common/links";
import { Modal } from "../common/Modal";
import { Failure, Notice } from "../common/Notice";
import { ProgressLog } from "../common/ProgressLog";
import { Spinner } from "../common/Spinner";
import { useJob } from "../common/useJob";
import { t } from "../i18n";

export type Preparation = "setup" | "login" | "mcp";

interface ShownPlan {
  steps: { summary: string; done?: boolean; commands: (string[] | undefined)[] }[];
  officialUrl: string;
  digest?: string;
}

async function fetchPlan(runtimeId: string, action: Preparation): Promise<ShownPlan> {
  if (action !== "setup") {
    const plan = await api.plan(runtimeId, action);
    return { ...plan, steps: [{ summary: t.prepare.steps[action], commands: [plan.firstArgv, plan.argv] }] };
  }
  const plan = await api.setupPlan(runtimeId);
  const steps = plan.steps.map(({ name, done, argv }) => ({
    summary: t.prepare.steps[name],
    done,
    commands: [argv],
  }));
  return { ...plan, steps };
}

export function PrepareDialog(props: { runtime: RuntimeStatus; action: Preparation; onClose: () => void }) {
  const { runtime, action, onClose } = props;
  // Under "runtimes", so that the end of a run brings the plan of what is left.
  const plan = useQuery({
    queryKey: ["runtimes", runtime.runtimeId, action],
    queryFn: () => fetchPlan(runtime.runtimeId, action),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  const job = useJob(
    (approvedDigest: string, options) =>
      api.apply(action, { runtimeId: runtime.runtimeId, approvedDigest }, options),
    "runtimes",
  );

  return (
    <Modal title={t.prepare.titles[action](runtime.displayName)} onClose={onClose} locked={job.isPending}>
      <div className="dialog-body">
        {job.isIdle && <p className="muted">{t.prepare.explanation}</p>}
        {plan.isPending && <Spinner />}
        {plan.data && <PlanView plan={job.isSuccess ? { ...plan.data, digest: job.variables } : plan.data} />}
        <ProgressLog lines={job.lines} />
        <Failure error={job.error ?? plan.error} />
        {job.isSuccess && <Notice tone="good" title={t.prepare.done[action](runtime.displayName)} />}
        <div className="actions">
          <button type="button" className={job.isSuccess ? "button primary" : "button"} onClick={onClose}>
            {job.isSuccess ? t.common.done : job.isPending ? t.composer.stop : t.common.cancel}
          </button>
          {plan.data && !job.isSuccess && (
            <button
              type="button"
              className="button primary"
              disabled={job.isPending}
              onClick={() => job.mutate(plan.data.digest ?? "")}
            >
              {job.isPending && <Spinner />} {job.isPending ? t.prepare.running : t.prepare.approve}
            </button>
          )}
        </div>
      </div>
    </Modal>
  );
}

function PlanView({ plan }: { plan: ShownPlan }) {
  return (
    <>
      <ol className="plan">
        {plan.steps.map(({ summary, done, commands }, position) => (
          <li key={summary} data-done={Boolean(done)}>
            <span className="plan-mark">
              {done ? <Check role="img" aria-label={t.common.done} /> : position + 1}
            </span>
            <div>
              {summary}
              {!done &&
                commands.map(
                  (argv) => Boolean(argv?.length) && <pre key={String(argv)}>{commandLine(argv)}</pre>,
                )}
            </div>
          </li>
        ))}
      </ol>
      <dl className="facts">
        {plan.officialUrl && (
          <>
            <dt>{t.prepare.official}</dt>
            <dd>
              <WebLink href={plan.officialUrl}>{plan.officialUrl}</WebLink>
            </dd>
          </>
        )}
        <dt>{t.prepare.digest}</dt>
        <dd>
          <code>{plan.digest}</code>
        </dd>
      </dl>
    </>
  );
}

/** Quoted where needed, so that the reader sees where each argument ends. */
function commandLine(argv: string[] = []): string {
  return argv
    .map((word) => (/^[\w@%+=:,./\\-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(" ");
}
