import { useMemo } from "react";
import type { HistoryPoint } from "../api/schema";
import { Chart } from "../common/Chart";
import { t } from "../i18n";
import { Part } from "./parts";

export function History({ points }: { points: HistoryPoint[] }) {
  const spec = useMemo(() => historySpec(points), [points]);
  const label = points.map(({ period, text }) => `${period}: ${text}`).join(", ");
  return (
    <Part title={t.evidence.history}>
      <Chart spec={spec} label={label} />
    </Part>
  );
}

function historySpec(points: HistoryPoint[]): object {
  return {
    height: 150,
    data: { values: points.map((point) => ({ ...point, value: Number(point.value) })) },
    mark: "bar",
    encoding: {
      x: { field: "period", type: "ordinal", sort: null, title: null },
      y: { field: "value", type: "quantitative", title: null, axis: { labelExpr: "compact(datum.value)" } },
      color: { condition: { test: "datum.current", value: "var(--series-1)" }, value: "var(--series-past)" },
      tooltip: { field: "text" },
    },
  };
}
