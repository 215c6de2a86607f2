import { useEffect } from "react";
import { Link, Redirect, Route, Switch, useLocation } from "wouter";
import { ConversationPage, NewChatPage } from "../chat/ChatPage";
import { CheckPage } from "../check/CheckPage";
import { EvidencePanel } from "../evidence/EvidencePanel";
import { closeEvidence } from "../evidence/selection";
import { t } from "../i18n";
import { RuntimeCenter } from "../runtimes/RuntimeCenter";
import { Navigation } from "./Navigation";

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
      <div className="sidebar">
        <Link href="/" className="brand">
          <img src="/favicon.svg" alt="" /> DartLab
        </Link>
        <Navigation />
      </div>
      <Switch>
        <Route path="/" component={NewChatPage} />
        <Route path="/chat/:id">{({ id }) => <ConversationPage id={id} />}</Route>
        <Route path="/check" component={CheckPage} />
        <Route path="/runtimes" component={RuntimeCenter} />
        <Redirect to="/" replace />
      </Switch>
      <EvidencePanel />
    </div>
  );
}
