/** Draws Vega-Lite under the content security policy: expressions are interpreted, and nothing is loaded. */

import { expressionFunction, type Loader, parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { language } from "../i18n";

// For axis labels: 조 and 억 in Korean, T and B in English.
expressionFunction(
  "compact",
  new Intl.NumberFormat(language, { notation: "compact", maximumSignificantDigits: 4 }).format,
);

const refuse = () => Promise.reject(new Error("A chart may use only its inline data."));
const NO_LOADS: Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

// CSS variables, so that a drawn chart follows a change of theme.
const text = { labelColor: "var(--muted)", titleColor: "var(--muted)", labelFontSize: 11, titleFontSize: 11 };
const THEME: Config = {
  background: "transparent",
  font: getComputedStyle(document.body).fontFamily,
  view: { stroke: null },
  mark: { color: "var(--series-1)", tooltip: true },
  bar: { cornerRadiusEnd: 3 },
  scale: { bandPaddingInner: 0.45, bandWithNestedOffsetPaddingInner: 0.35 },
  range: { category: [1, 2, 3, 4, 5, 6].map((series) => `var(--series-${series})`) },
  axis: {
    ...text,
    titleFontWeight: 400,
    domain: false,
    ticks: false,
    labelPadding: 8,
    gridColor: "var(--line)",
  },
  axisX: { labelAngle: 0, labelOverlap: true, grid: false },
  axisY: { tickCount: 4, titleAngle: 0, titleAnchor: "end", titleAlign: "right", titleX: -8, titleY: -10 },
  legend: { ...text, orient: "top", symbolType: "circle", title: null },
};

export async function drawChart(container: HTMLElement, spec: object, width: number): Promise<View> {
  // The page shows the title, and decides the size.
  const sized = {
    height: 220,
    ...spec,
    title: undefined,
    width,
    autosize: { type: "fit", contains: "padding" },
  };
  const runtime = parse(compile(sized as TopLevelSpec, { config: THEME }).spec, undefined, { ast: true });
  const options = { container, renderer: "svg", hover: true, loader: NO_LOADS } as const;
  return new View(runtime, { ...options, expr: expressionInterpreter }).runAsync();
}
