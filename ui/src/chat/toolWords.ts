/** A tool call in words. Its raw arguments belong to the evidence panel. */

import { t } from "../i18n";
import type { ToolStep } from "./turn";

const SUBJECT_KEYS = ["stockCode", "topic", "axis", "account", "kind", "query", "period", "title"];

export function describeTool({ name, args }: Pick<ToolStep, "name" | "args">): {
  action: string;
  subject: string;
} {
  const given = parsed(args);
  const apiRef = typeof given.apiRef === "string" ? given.apiRef : "";
  const action = t.capabilities[apiRef] ?? t.tools[name] ?? (inWords(name) || t.activity.tool);
  // ReadSkill's query only repeats the question.
  const about = name === "ReadSkill" ? {} : { ...given, ...(given.args as object) };
  const subject = SUBJECT_KEYS.map((key) => (about as Record<string, unknown>)[key])
    .filter((value) => typeof value === "string" || typeof value === "number")
    .map((value) => t.topics[value] ?? String(value));
  return { action, subject: subject.join(" · ") };
}

export function prettyArguments(args: string): string {
  const given = parsed(args);
  return Object.keys(given).length ? JSON.stringify(given, null, 2) : args;
}

/** "fetchPeer_list" becomes "Fetch peer list", for users' own tools. */
function inWords(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/[_.-]+/g, " ")
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

function parsed(args: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(args) };
  } catch {
    return {}; // still arriving
  }
}
