/** The strip of sources and artifacts under an answer. */

import { Library } from "lucide-react";
import type { AskResult } from "../api/schema";
import { RefIcon } from "../evidence/RefIcon";
import { openRef, show } from "../evidence/selection";
import { t } from "../i18n";

const IN_STRIP = ["artifact", "table", "doc", "web", "execution"];
const SHOWN = 3;

export function Sources({ result: { refs = [], outcomeId, runtimeCoverage } }: { result: AskResult }) {
  if (!refs.length) return null;
  const shown = IN_STRIP.flatMap((kind) => refs.filter((ref) => ref.kind === kind)).slice(0, SHOWN);
  return (
    <section className="sources" aria-label={t.evidence.sources}>
      {shown.map((ref) => (
        <button type="button" key={ref.id} className="chip" onClick={() => openRef(outcomeId, ref.id)}>
          <RefIcon kind={ref.kind} /> <span className="clip">{ref.title}</span>
        </button>
      ))}
      <button
        type="button"
        className="chip"
        onClick={() => show({ kind: "sources", outcomeId, refs, coverage: runtimeCoverage })}
      >
        <Library /> {t.evidence.allSources(refs.length)}
      </button>
    </section>
  );
}
