/** One ref from the journal, of any kind. */

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../api/routes";
import type { Document, EvidenceView, Ref } from "../api/schema";
import { Chart } from "../common/Chart";
import { Failure, Notice } from "../common/Notice";
import { Spinner } from "../common/Spinner";
import { t } from "../i18n";
import { type FactInput, FactView, InputList } from "./FactView";
import { GridView } from "./GridView";
import { History } from "./History";
import { Filing, Part } from "./parts";
import { follow } from "./selection";
import { periodLabel } from "./values";

/** `fallback` is what the answer itself remembers, for when the journal has dropped the ref. */
export function RefView(props: { outcomeId: string; refId: string; fallback?: ReactNode }) {
  const { data, error } = useQuery({
    queryKey: ["evidence", props.outcomeId, props.refId],
    queryFn: () => api.evidence(props.outcomeId, props.refId),
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (data) return <Opened view={data} />;
  if (!error) return <Spinner />;
  return (
    <>
      <Failure error={error} />
      {props.fallback}
    </>
  );
}

function Opened({ view: { outcomeId, ref, text, table, history, ...view } }: { view: EvidenceView }) {
  const open = (refId: string) => follow({ kind: "ref", outcomeId, refId });
  const inputs = view.inputs.flatMap(({ ref: { id, fact }, text }): FactInput[] =>
    fact ? [{ fact, text, open: () => open(id) }] : [],
  );
  if (ref.fact) {
    return (
      <FactView
        fact={ref.fact}
        text={text}
        inputs={inputs}
        table={
          table?.grid && (
            <Part title={table.title}>
              <GridView grid={table.grid} highlight={ref.id} onOpen={open} />
            </Part>
          )
        }
        history={history.length > 1 && <History points={history} />}
      />
    );
  }
  return (
    <>
      <header className="headline">
        <span className="muted">{captionOf(ref)}</span>
        <strong>{ref.title}</strong>
      </header>
      {ref.preview && <Notice>{t.evidence.preview}</Notice>}
      {ref.grid && <GridView grid={ref.grid} onOpen={open} />}
      {ref.document && <Passage document={ref.document} />}
      {ref.detail && <Detail reference={ref} />}
      {inputs.length > 0 && (
        <Part title={t.evidence.inputs}>
          <InputList inputs={inputs} />
        </Part>
      )}
    </>
  );
}

function captionOf({ id, kind, document }: Ref): string {
  const period = document?.period && periodLabel(document.period);
  return [id, t.evidence.kinds[kind], document?.company?.name, period].filter(Boolean).join(" · ");
}

function Passage({ document }: { document: Document }) {
  return (
    <>
      <Filing source={document.source} />
      <p className="passage">{document.text}</p>
    </>
  );
}

function Detail({ reference: { kind, title, detail } }: { reference: Ref }) {
  // A saved table is its inputs, which are listed below.
  if (kind === "artifact") return detail?.spec ? <Chart spec={detail.spec} label={title} /> : null;
  return Object.entries(detail ?? {}).map(([name, value]) => (
    <Part key={name} title={name}>
      <pre>{typeof value === "string" ? value : JSON.stringify(value, null, 2)}</pre>
    </Part>
  ));
}
