import { Cpu, ScanText, SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useRoute } from "wouter";
import { t } from "../i18n";
import { useRuntimes } from "../runtimes/useRuntimes";
import { ConversationList } from "./ConversationList";
import { Preferences } from "./Preferences";

export function Navigation({ onNavigate }: { onNavigate?: () => void }) {
  const nothingReady = useRuntimes().data?.every((runtime) => !runtime.groundedReady);
  return (
    <nav className="navigation" aria-label={t.nav.label}>
      <Destination href="/" onClick={onNavigate}>
        <SquarePen /> {t.nav.newChat}
      </Destination>
      <Destination href="/check" onClick={onNavigate}>
        <ScanText /> {t.nav.check}
      </Destination>
      <Destination href="/runtimes" onClick={onNavigate}>
        <Cpu /> {t.nav.runtimes}
        {nothingReady && <small data-tone="warn">{t.nav.setUp}</small>}
      </Destination>
      <ConversationList onNavigate={onNavigate} />
      <Preferences />
    </nav>
  );
}

function Destination(props: { href: string; onClick?: () => void; children: ReactNode }) {
  const [isCurrent] = useRoute(props.href);
  return <Link {...props} className="nav-item" aria-current={isCurrent ? "page" : undefined} />;
}
