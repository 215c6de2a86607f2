import { useMutation } from "@tanstack/react-query";
import { Hand } from "lucide-react";
import { api } from "../api/routes";
import { Failure } from "../common/Notice";
import { t } from "../i18n";
import type { ApprovalStep } from "./turn";

export function Approval({ step, sessionId }: { step: ApprovalStep; sessionId: string }) {
  const decide = useMutation({
    mutationFn: (allow: boolean) => api.decide(sessionId, { approvalId: step.id, allow }),
  });
  if (step.decision) {
    return (
      <p className="step">
        <Hand /> <b>{t.approval[step.decision]}</b> <span className="clip">{step.title}</span>
      </p>
    );
  }
  const sent = decide.isPending || decide.isSuccess;
  return (
    <section className="approval" role="alert" aria-label={t.approval.title}>
      <h3>
        <Hand /> {t.approval.title}
      </h3>
      <p>{step.title}</p>
      {step.detail && <pre>{step.detail}</pre>}
      <Failure error={decide.error} />
      <div className="actions">
        <button type="button" className="button" disabled={sent} onClick={() => decide.mutate(false)}>
          {t.approval.refuse}
        </button>
        <button type="button" className="button primary" disabled={sent} onClick={() => decide.mutate(true)}>
          {t.approval.allowOnce}
        </button>
      </div>
    </section>
  );
}
