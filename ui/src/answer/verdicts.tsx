import { Check, CircleHelp, Minus, X } from "lucide-react";
import type { Figure } from "../api/schema";

export type Verdict = Figure["verdict"];

export const VERDICT_TONES = {
  supported: "good",
  contradicted: "bad",
  unsupported: "warn",
  exempt: "neutral",
} as const satisfies Record<Verdict, string>;

const ICONS = { supported: Check, contradicted: X, unsupported: CircleHelp, exempt: Minus };

export function VerdictIcon({ verdict }: { verdict: Verdict }) {
  const Icon = ICONS[verdict];
  return <Icon className="verdict-icon" strokeWidth={2.75} />;
}

export function needsAttention({ verdict }: Figure): boolean {
  return verdict === "contradicted" || verdict === "unsupported";
}
