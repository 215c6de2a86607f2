/** Beside the text where there is room, and over it where there is not. */

import { ArrowLeft, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { VERDICT_TONES, VerdictIcon } from "../answer/verdicts";
import type { Fact, Figure } from "../api/schema";
import { IconButton } from "../common/IconButton";
import { Modal } from "../common/Modal";
import { Notice } from "../common/Notice";
import { useMedia } from "../common/useMedia";
import { t } from "../i18n";
import { FactView } from "./FactView";
import { RefView } from "./RefView";
import { SourceList } from "./SourceList";
import { closeEvidence, follow, goBack, type Selection, useEvidence } from "./selection";
import { ToolCallView } from "./ToolCallView";

export function EvidencePanel() {
  const isOpen = useEvidence(({ trail }) => trail.length > 0);
  const hasRoom = useMedia("(width >= 1180px)");
  if (!isOpen) return null;
  if (hasRoom) return <SidePanel />;
  return (
    <Modal variant="sheet" title={t.evidence.title} onClose={closeEvidence}>
      <Content />
    </Modal>
  );
}

function SidePanel() {
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<HTMLElement>(null);
  const trail = useEvidence((state) => state.trail);

  // The keyboard follows the reader into the panel, and returns to the figure that opened it.
  useEffect(() => {
    const active = document.activeElement as HTMLElement;
    if (active.closest("main")) opener.current = active;
    if (trail.length) panel.current?.focus();
  }, [trail]);

  function close() {
    closeEvidence();
    opener.current?.focus({ preventScroll: true });
  }

  return (
    <aside
      ref={panel}
      className="evidence-panel"
      aria-label={t.evidence.title}
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <header className="bar">
        <h2>{t.evidence.title}</h2>
        <IconButton label={t.common.close} onClick={close}>
          <X />
        </IconButton>
      </header>
      <Content />
    </aside>
  );
}

function Content() {
  const { trail, receiptError } = useEvidence();
  const selection = trail.at(-1);
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (selection) scroller.current?.scrollTo(0, 0);
  }, [selection]);
  return (
    <div className="evidence" ref={scroller}>
      {trail.length > 1 && (
        <button type="button" className="fold" onClick={goBack}>
          <ArrowLeft /> {t.common.back}
        </button>
      )}
      {selection && <Selected selection={selection} />}
      {receiptError && (
        <Notice tone="warn" title={t.evidence.receiptFailed}>
          {receiptError.message}
        </Notice>
      )}
    </div>
  );
}

function Selected({ selection }: { selection: Selection }) {
  switch (selection.kind) {
    case "figure":
      return <FigureView figure={selection.figure} outcomeId={selection.outcomeId} />;
    case "fact":
      return <WholeFact fact={selection.fact} />;
    case "ref":
      return <RefView outcomeId={selection.outcomeId} refId={selection.refId} />;
    case "sources":
      return <SourceList {...selection} />;
    case "tool":
      return <ToolCallView turnId={selection.turnId} callId={selection.callId} />;
  }
}

function FigureView({ figure, outcomeId }: { figure: Figure; outcomeId?: string }) {
  const { verdict, ref, fact, expected } = figure;
  const ownFact = fact && <WholeFact fact={fact} text={expected} />;
  return (
    <>
      <div className="verdict" data-tone={VERDICT_TONES[verdict]}>
        <p>
          <VerdictIcon verdict={verdict} />
          <b>“{figure.text}”</b>
          <span>{t.verdicts[verdict]}</span>
        </p>
        {verdict !== "supported" && <small>{figure.reason}</small>}
        {verdict === "unsupported" && <small>{t.evidence.noEvidence}</small>}
      </div>
      {outcomeId && ref ? <RefView outcomeId={outcomeId} refId={ref} fallback={ownFact} /> : ownFact}
    </>
  );
}

/** A fact that carries its own inputs: one from pasted text, or one that the checker recomputed. */
function WholeFact({ fact, text }: { fact: Fact; text?: string | null }) {
  const inputs = (fact.inputs ?? []).map((input) => ({
    fact: input,
    open: () => follow({ kind: "fact", fact: input }),
  }));
  return <FactView fact={fact} text={text} inputs={inputs} />;
}
