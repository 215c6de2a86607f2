/** One number with all that is needed to check it. */

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Fact } from "../api/schema";
import { Notice } from "../common/Notice";
import { t } from "../i18n";
import { Filing, Part } from "./parts";
import { useFactName } from "./useFactName";
import { exactValue, formulaInWords, periodDates, periodLabel } from "./values";

export interface FactInput {
  fact: Fact;
  text?: string;
  open: () => void;
}

interface Props {
  fact: Fact;
  /** The value as the model read it. */
  text?: string | null;
  inputs: FactInput[];
  table?: ReactNode;
  history?: ReactNode;
}

export function FactView({ fact, text, inputs, table, history }: Props) {
  const { company, period, scope, nature = "filed", vintages = [] } = fact;
  const nameOf = useFactName();
  const isRestated = new Set(vintages.map(({ value }) => Number(value))).size > 1;
  const inputFacts = inputs.map((input) => input.fact);
  return (
    <>
      <header className="headline">
        <span className="muted">
          {[company?.name, periodLabel(period), nameOf(fact), fact.variant].filter(Boolean).join(" · ")}
        </span>
        <strong className="value">{text ?? exactValue(fact, 2)}</strong>
      </header>
      {fact.warnings?.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <dl className="facts">
        <dt>{t.evidence.exact}</dt>
        <dd>{exactValue(fact)}</dd>
        <dt>{t.evidence.period}</dt>
        <dd>{periodDates(period)}</dd>
        <dt>{t.evidence.basis}</dt>
        <dd>{[scope && t.evidence.scopes[scope], t.evidence.natures[nature]].filter(Boolean).join(" · ")}</dd>
        {nature === "filed" && fact.label !== nameOf(fact) && (
          <>
            <dt>{t.evidence.filedAs}</dt>
            <dd>{fact.label}</dd>
          </>
        )}
      </dl>
      {filingsOf(fact, inputFacts).map((source) => (
        <Filing key={source.id} source={source} />
      ))}
      {inputs.length > 0 && (
        <Part title={t.evidence.formula}>
          {fact.formula && <p className="formula">{formulaInWords(fact.formula, inputFacts, nameOf)}</p>}
          <InputList inputs={inputs} />
        </Part>
      )}
      {table}
      {history}
      {isRestated && (
        <Part title={t.evidence.restated}>
          <dl className="facts">
            {vintages.flatMap(({ value, source }) => [
              <dt key={`filing ${source.id}`}>{[source.date, source.title || source.id].join(" ")}</dt>,
              <dd key={`value ${source.id}`}>{exactValue({ ...fact, value })}</dd>,
            ])}
          </dl>
        </Part>
      )}
    </>
  );
}

export function InputList({ inputs }: { inputs: FactInput[] }) {
  const nameOf = useFactName();
  return (
    <ul className="ref-list">
      {inputs.map(({ fact, text, open }, position) => (
        <li key={position}>
          <button type="button" onClick={open}>
            <span>
              {nameOf(fact)}
              <small>{[fact.company?.name, periodLabel(fact.period)].filter(Boolean).join(" · ")}</small>
            </span>
            <b>{text ?? exactValue(fact, 2)}</b>
            <ChevronRight />
          </button>
        </li>
      ))}
    </ul>
  );
}

const SHOWN_FILINGS = 3;

/** A computed figure has no filing of its own, so it shows those of its inputs. */
function filingsOf(fact: Fact, inputs: Fact[]) {
  const sources = fact.source ? [fact.source] : inputs.flatMap(({ source }) => source ?? []);
  return [...new Map(sources.map((source) => [source.id, source])).values()].slice(0, SHOWN_FILINGS);
}
