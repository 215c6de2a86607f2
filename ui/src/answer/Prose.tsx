/** Markdown written by a model or pasted by the user, with its figures marked. It never becomes HTML. */

import type { Element } from "hast";
import { ImageOff } from "lucide-react";
import { createContext, memo, type ReactNode, useContext } from "react";
import { ErrorBoundary } from "react-error-boundary";
import Markdown, { type Components } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import type { Figure } from "../api/schema";
import { WebLink } from "../common/links";
import { openFigure, openRef, useIsOpenFigure } from "../evidence/selection";
import { t } from "../i18n";
import { annotate } from "./annotate";
import { VERDICT_TONES, VerdictIcon } from "./verdicts";

interface Props {
  text: string;
  figures?: readonly Figure[];
  /** The outcome whose evidence the figures and citations open. There is none until the run ends. */
  outcomeId?: string;
}

const Checked = createContext<Omit<Props, "text">>({});

export const Prose = memo(function Prose({ text, figures = [], outcomeId }: Props) {
  return (
    <Checked value={{ figures, outcomeId }}>
      <div className="prose">
        {/* Markdown can be nested deeper than the parser's stack. The text is delivered even so. */}
        <ErrorBoundary resetKeys={[text]} fallback={<p>{text}</p>}>
          <Markdown
            // A single tilde is a range in Korean (2021~2023), not a strikethrough.
            remarkPlugins={[[remarkGfm, { singleTilde: false }], remarkCjkFriendly]}
            rehypePlugins={[[annotate, { source: text, figures }]]}
            components={COMPONENTS}
          >
            {text}
          </Markdown>
        </ErrorBoundary>
      </div>
    </Checked>
  );
});

interface NodeProps {
  node?: Element;
  children?: ReactNode;
}

function FigureMark({ node, children }: NodeProps) {
  const { figures, outcomeId } = useContext(Checked);
  const figure = figures?.[Number(node?.properties.dataFigure)];
  const isOpen = useIsOpenFigure(figure);
  if (!figure) return children;
  const { verdict } = figure;
  if (verdict === "exempt") {
    return (
      <span className="figure" data-verdict={verdict} title={t.verdicts.exempt}>
        {children}
      </span>
    );
  }
  const isLast = Boolean(node?.properties.dataLast);
  // A ratio is computed from filed values, and is not itself one.
  const naming = (figure.fact?.nature ?? "filed") === "filed" ? t.answer.filed : t.answer.computed;
  const filed = verdict === "contradicted" && figure.expected ? naming(figure.expected) : "";
  return (
    <button
      type="button"
      className="figure"
      data-verdict={verdict}
      data-tone={VERDICT_TONES[verdict]}
      aria-label={[figure.text, filed, `(${t.verdicts[verdict]})`].filter(Boolean).join(" ")}
      aria-current={isOpen}
      title={t.verdicts[verdict]}
      tabIndex={isLast ? 0 : -1}
      onClick={(event) => {
        event.preventDefault(); // it may sit inside a link
        openFigure(figure, outcomeId);
      }}
    >
      <span>
        <span className="figure-text">{children}</span>
        {isLast && <VerdictIcon verdict={verdict} />}
      </span>
      {isLast && filed && <span className="figure-filed">{filed}</span>}
    </button>
  );
}

function Citation({ node, children }: NodeProps) {
  const { outcomeId } = useContext(Checked);
  const refId = String(node?.properties.dataRef);
  if (!outcomeId) return <span className="citation">{children}</span>;
  return (
    <button
      type="button"
      className="citation"
      aria-label={t.answer.openSource(refId)}
      onClick={(event) => {
        event.preventDefault();
        openRef(outcomeId, refId);
      }}
    >
      {children}
    </button>
  );
}

const SHORT_CELL = 32;

function sourceLength(node: Element | undefined): number {
  return (node?.position?.end.offset ?? 0) - (node?.position?.start.offset ?? 0);
}

const COMPONENTS: Components = {
  mark: FigureMark,
  cite: Citation,
  a: ({ href, children }) => <WebLink href={href}>{children}</WebLink>,
  // Loading an image would tell its host what the answer put in the address.
  img: ({ alt }) => (
    <span className="blocked-image">
      <ImageOff /> {t.answer.imageBlocked} {alt}
    </span>
  ),
  // A short cell stays on one line, and a narrow screen scrolls the table instead.
  td: ({ node, style, children }) => (
    <td style={style} data-short={sourceLength(node) <= SHORT_CELL}>
      {children}
    </td>
  ),
  table: ({ children }) => (
    <div className="table-frame">
      <table>{children}</table>
    </div>
  ),
};
