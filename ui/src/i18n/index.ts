import { readPreference } from "../shell/storedPreferences";
import { en } from "./en";
import { ko } from "./ko";

const wanted = [readPreference("language"), ...(globalThis.navigator?.languages ?? [])];

export const language = wanted.find((tag) => /^(ko|en)\b/.test(tag))?.startsWith("ko") ? "ko" : "en";
export const t = language === "ko" ? ko : en;

export function formatCount(count: number): string {
  return count.toLocaleString(language);
}

export function formatAge(time: string): string {
  const minutes = (Date.parse(time) - Date.now()) / 60_000;
  const words = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  if (minutes > -1) return words.format(0, "second");
  if (minutes > -60) return words.format(Math.round(minutes), "minute");
  if (minutes > -24 * 60) return words.format(Math.round(minutes / 60), "hour");
  return words.format(Math.round(minutes / (24 * 60)), "day");
}
