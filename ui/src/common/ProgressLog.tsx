import { Fragment } from "react";
import { t } from "../i18n";
import { WebLink } from "./links";

/** A command's output. Addresses are links, because a login prints the page to open. */
export function ProgressLog({ lines }: { lines: string[] }) {
  if (!lines.length) return null;
  const parts = lines.join("\n").split(/(https?:\/\/[^\s"'<>]*[^\s"'<>.,;:)])/);
  return (
    <div ref={reveal} className="log" role="log" aria-label={t.common.progress}>
      <pre>
        {parts.map((part, position) => (
          <Fragment key={position}>{position % 2 ? <WebLink href={part}>{part}</WebLink> : part}</Fragment>
        ))}
      </pre>
    </div>
  );
}

function reveal(log: HTMLElement | null): void {
  log?.scrollIntoView({ block: "center" });
}
