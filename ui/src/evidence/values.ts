import type { Fact, Period } from "../api/schema";
import { language, t } from "../i18n";

/** Every digit. The value is a decimal string, which Intl formats without passing through a float. */
export function exactValue(
  fact: Pick<Fact, "value" | "unit" | "currency">,
  maximumFractionDigits = 8,
): string {
  const digits = new Intl.NumberFormat(language, { maximumFractionDigits }).format(fact.value as `${number}`);
  if (fact.currency === "KRW" && language === "ko") return `${digits}원`;
  return fact.currency ? `${digits} ${fact.currency}` : digits + (t.evidence.units[fact.unit ?? ""] ?? "");
}

export function periodLabel({ kind, year, quarter, firstYear, end }: Period): string {
  if (kind === "day" || kind === "month") return kind === "day" ? end : end.slice(0, 7);
  if (kind === "span") return `${firstYear}–${year}`;
  if (kind === "year") return t.evidence.year(year);
  return t.evidence.quarter(year, quarter ?? 0) + (kind === "quarter" ? "" : ` ${t.evidence[kind]}`);
}

export function periodDates({ start, end }: Period): string {
  return start ? `${start} – ${end}` : t.evidence.asOf(end);
}

/** "{0} / {1} * 100" with its inputs' names, and their periods where those differ. */
export function formulaInWords(formula: string, inputs: Fact[], nameOf: (fact: Fact) => string): string {
  const periods = new Set(inputs.map(({ period }) => period.end + period.kind));
  const companies = new Set(inputs.map(({ company }) => company?.id));
  const name = (fact: Fact) =>
    [
      companies.size > 1 && fact.company?.name,
      nameOf(fact),
      periods.size > 1 && `(${periodLabel(fact.period)})`,
    ]
      .filter(Boolean)
      .join(" ");
  return formula
    .replaceAll(" ** ", " ^ ")
    .replaceAll(" * ", " × ")
    .replaceAll(" / ", " ÷ ")
    .replaceAll(" - ", " − ")
    .replace(/\{(\d+)\}/g, (place, position) => {
      const input = inputs[Number(position)];
      return input ? name(input) : place;
    });
}
