import type { ReactNode } from "react";

export function isWebUrl(url: string | null | undefined): url is string {
  return /^https?:\/\/\S/i.test(url ?? "");
}

/** The only way out of the app. Any other scheme is shown as plain text. */
export function WebLink(props: { href?: string | null; className?: string; children: ReactNode }) {
  if (!isWebUrl(props.href)) return <span className={props.className}>{props.children}</span>;
  return <a {...props} href={props.href} title={props.href} target="_blank" rel="noopener noreferrer" />;
}
