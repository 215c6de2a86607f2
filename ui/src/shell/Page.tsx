import { PanelLeft } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { IconButton } from "../common/IconButton";
import { Modal } from "../common/Modal";
import { t } from "../i18n";
import { Navigation } from "./Navigation";

export function Page({
  title,
  heading,
  children,
}: {
  title?: string;
  heading?: ReactNode;
  children: ReactNode;
}) {
  const [drawerOpen, setDrawerOpen] = useState(false);
  useEffect(() => {
    document.title = title ? `${title} · DartLab` : "DartLab";
  }, [title]);
  return (
    <main id="main" tabIndex={-1}>
      <header className="page-bar">
        <IconButton className="drawer-button" label={t.nav.open} onClick={() => setDrawerOpen(true)}>
          <PanelLeft />
        </IconButton>
        {heading}
      </header>
      {children}
      {drawerOpen && (
        <Modal variant="drawer" title="DartLab" onClose={() => setDrawerOpen(false)}>
          <Navigation onNavigate={() => setDrawerOpen(false)} />
        </Modal>
      )}
    </main>
  );
}

/** A page that scrolls as a whole, under a title and a line of explanation. */
export function TitledPage(props: {
  title: string;
  explanation: string;
  wide?: boolean;
  children: ReactNode;
}) {
  return (
    <Page title={props.title}>
      <div className="page">
        <div className={props.wide ? "column stack wide" : "column stack"}>
          <header className="page-heading">
            <h1>{props.title}</h1>
            <p>{props.explanation}</p>
          </header>
          {props.children}
        </div>
      </div>
    </Page>
  );
}
