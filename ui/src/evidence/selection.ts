/** What the evidence panel shows. */

import { create } from "zustand";
import { api } from "../api/routes";
import type { Fact, Figure, RefSummary, RuntimeCoverage } from "../api/schema";

export type Selection =
  | { kind: "figure"; figure: Figure; outcomeId?: string }
  | { kind: "fact"; fact: Fact }
  | { kind: "ref"; outcomeId: string; refId: string }
  | { kind: "sources"; outcomeId: string; refs: RefSummary[]; coverage?: RuntimeCoverage }
  | { kind: "tool"; turnId: string; callId: string };

/** The last entry is on show; the ones before it are where "back" leads. */
export const useEvidence = create<{ trail: Selection[]; receiptError?: Error }>(() => ({ trail: [] }));

export function show(...trail: Selection[]): void {
  useEvidence.setState({ trail, receiptError: undefined });
}

export function closeEvidence(): void {
  show();
}

export function goBack(): void {
  show(...useEvidence.getState().trail.slice(0, -1));
}

/** The one place that sends a verify receipt: a chip, a source or a table's cell does not. */
export function openFigure(figure: Figure, outcomeId?: string): void {
  show({ kind: "figure", figure, outcomeId });
  if (outcomeId && figure.ref) {
    api.sendReceipt(outcomeId, figure.ref).catch((receiptError) => useEvidence.setState({ receiptError }));
  }
}

export function openRef(outcomeId: string, refId: string): void {
  show({ kind: "ref", outcomeId, refId });
}

export function follow(selection: Selection): void {
  show(...useEvidence.getState().trail, selection);
}

export function useIsOpenFigure(figure: Figure | undefined): boolean {
  return useEvidence(({ trail: [first] }) => first?.kind === "figure" && first.figure === figure);
}
