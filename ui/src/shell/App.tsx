import { useEffect } from "react";
import { ErrorBoundary, type FallbackProps } from "react-error-boundary";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { ConversationPage, NewChatPage } from "../chat/ChatPage";
import { CheckPage } from "../check/CheckPage";
import { Notice } from "../common/Notice";
import { EvidencePanel } from "../evidence/EvidencePanel";
import { closeEvidence } from "../evidence/selection";
import { t } from "../i18n";
import { RuntimeCenter } from "../runtimes/RuntimeCenter";
import { Navigation } from "./Navigation";
import { Page } from "./Page";

export function App() {
  const [location] = useLocation();
  useEffect(() => {
    if (location) closeEvidence();
  }, [location]);

  return (
    <div className="app">
      <a className="skip button" href="#main">
        {t.nav.skip}
      </a>
      <header className="sidebar">
        <Link href="/" className="brand">
          <img src="/favicon.svg" alt="" /> DartLab
        </Link>
        <Navigation />
      </header>
      <ErrorBoundary resetKeys={[location]} FallbackComponent={Broken}>
        <Switch>
          <Route path="/" component={NewChatPage} />
          <Route path="/chat/:id">{({ id }) => <ConversationPage id={id} />}</Route>
          <Route path="/check" component={CheckPage} />
          <Route path="/runtimes" component={RuntimeCenter} />
          <Redirect to="/" replace />
        </Switch>
        <EvidencePanel />
      </ErrorBoundary>
    </div>
  );
}

function Broken({ error }: FallbackProps) {
  return (
    <Page>
      <div className="column">
        <Notice tone="bad" title={t.common.unreadable}>
          {String(error)}
        </Notice>
      </div>
    </Page>
  );
}
