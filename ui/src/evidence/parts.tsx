import { ExternalLink, FileText } from "lucide-react";
import type { ReactNode } from "react";
import type { Source } from "../api/schema";
import { isWebUrl, WebLink } from "../common/links";

export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Filing({ source: { provider, id, title, date, url } }: { source: Source }) {
  return (
    <WebLink href={url} className="filing-link">
      <FileText />
      <span>
        <b>{title || provider}</b>
        <small>{[provider, date, id !== url && id].filter(Boolean).join(" · ")}</small>
      </span>
      {isWebUrl(url) && <ExternalLink />}
    </WebLink>
  );
}
