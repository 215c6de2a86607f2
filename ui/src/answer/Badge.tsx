/** Whether a text's figures can be trusted, and why. */

import { CircleDashed, CircleX, ShieldAlert, ShieldCheck } from "lucide-react";
import type { AskResult, ClaimCell, Figure, Quality } from "../api/schema";
import { openFigure } from "../evidence/selection";
import { t } from "../i18n";
import { needsAttention, VERDICT_TONES, VerdictIcon } from "./verdicts";

const LOOKS = {
  verified: { Icon: ShieldCheck, tone: "good" },
  unverified: { Icon: ShieldAlert, tone: "warn" },
  incomplete: { Icon: CircleDashed, tone: "neutral" },
  failed: { Icon: CircleX, tone: "bad" },
};

interface Props {
  quality: Quality;
  /** How the run ended. Pasted text has no run. */
  ending?: AskResult["status"] | "lost";
  outcomeId?: string;
}

export function Badge({ quality, ending = "completed", outcomeId }: Props) {
  const status = ending === "completed" ? quality.status : ending === "failed" ? "failed" : "incomplete";
  const { Icon, tone } = LOOKS[status];
  const figures = quality.figures ?? [];
  const doubtful = figures.filter(needsAttention);
  const why = [ending === "completed" ? "" : t.badge.endings[ending], ...countsOf(figures)].filter(Boolean);
  const missing = missingCells(quality).length;
  if (missing && ending === "completed") why.push(t.badge.unanswered(missing));
  const reasons = ending === "completed" ? (quality.reasons ?? []) : [];

  return (
    <section className="badge" data-status={status} aria-label={t.badge.label}>
      <p className="badge-line" role="status">
        <strong className="pill" data-tone={tone}>
          <Icon /> {t.badge.statuses[status]}
        </strong>
        <span>{why.join(" · ") || t.badge.noFigures}</span>
      </p>
      {doubtful.length > 0 && (
        <ul className="findings">
          {doubtful.map((figure) => (
            <li key={figure.start}>
              <button
                type="button"
                data-tone={VERDICT_TONES[figure.verdict]}
                onClick={() => openFigure(figure, outcomeId)}
              >
                <VerdictIcon verdict={figure.verdict} />
                <b>{figure.text}</b>
                <span>{figure.reason || t.verdicts[figure.verdict]}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {reasons.length > 0 && (
        // Beside a list of doubtful figures, the reasons mostly count them again.
        <details className="reasons" open={!doubtful.length}>
          <summary>{t.badge.why}</summary>
          <ul>
            {reasons.map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
        </details>
      )}
    </section>
  );
}

function countsOf(figures: Figure[]): string[] {
  return (["contradicted", "unsupported", "supported"] as const).flatMap((verdict) => {
    const count = figures.filter((figure) => figure.verdict === verdict).length;
    return count ? t.badge[verdict](count) : [];
  });
}

function missingCells({ requiredClaimCells = [], coveredClaimCells = [] }: Quality): ClaimCell[] {
  const key = ({ target, metric, period }: ClaimCell) => [target, metric, period].join("\n");
  const covered = new Set(coveredClaimCells.map(key));
  return requiredClaimCells.filter((cell) => !covered.has(key(cell)));
}
