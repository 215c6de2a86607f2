import { ChevronRight } from "lucide-react";
import type { RefSummary } from "../api/schema";
import { Notice } from "../common/Notice";
import { t } from "../i18n";
import { follow, type Selection } from "./selection";

const OPEN_UP_TO = 12;

export function SourceList({ outcomeId, refs, coverage }: Extract<Selection, { kind: "sources" }>) {
  const kinds = Object.keys(t.evidence.kinds) as RefSummary["kind"][];
  return (
    <>
      {coverage?.missing?.length ? (
        <Notice tone="warn" title={t.evidence.missing}>
          {coverage.missing.join(", ")}
        </Notice>
      ) : null}
      {kinds.map((kind) => {
        const group = refs.filter((ref) => ref.kind === kind);
        if (!group.length) return null;
        return (
          <details key={kind} open={group.length <= OPEN_UP_TO}>
            <summary>
              {t.evidence.kinds[kind]} ({group.length})
            </summary>
            <ul className="ref-list">
              {group.map(({ id, title, company, period, text }) => (
                <li key={id}>
                  <button type="button" onClick={() => follow({ kind: "ref", outcomeId, refId: id })}>
                    <span>
                      {title}
                      <small>{[id, company, period].filter(Boolean).join(" · ")}</small>
                    </span>
                    {kind === "value" && <b>{text}</b>}
                    <ChevronRight />
                  </button>
                </li>
              ))}
            </ul>
          </details>
        );
      })}
    </>
  );
}
