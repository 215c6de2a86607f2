import { useQueryClient } from "@tanstack/react-query";
import { useCallback, useEffect, useState } from "react";
import { Link, Redirect, useLocation, useSearchParams } from "wouter";
import { Failure, Notice } from "../common/Notice";
import { Spinner } from "../common/Spinner";
import { t } from "../i18n";
import { useChosenModel } from "../runtimes/ModelChoices";
import { automaticRuntime, DEMO, useRuntimes } from "../runtimes/useRuntimes";
import { Page } from "../shell/Page";
import { Composer, type Draft } from "./Composer";
import { type Conversation, findConversation, useConversations } from "./conversations";
import { RuntimeMenu } from "./RuntimeMenu";
import { ask, stop } from "./runs";
import { DemoQuestions, Examples } from "./Suggestions";
import { Thread } from "./Thread";
import { BRIEF } from "./templates";
import type { Question } from "./turn";

export function NewChatPage() {
  const [, navigate] = useLocation();
  const [search, setSearch] = useSearchParams();
  const runtimes = useRuntimes();
  const [draft, setDraft] = useState<Draft>({ text: "" });
  const runtimeId = search.get("runtime") ?? automaticRuntime(runtimes.data ?? [])?.runtimeId;
  const model = useChosenModel(runtimeId);
  const status = runtimes.data?.find((runtime) => runtime.runtimeId === runtimeId);
  const nothingReady = runtimes.data?.every((runtime) => !runtime.groundedReady);
  if (nothingReady && !runtimes.isFetching && !runtimeId) return <Redirect to="/runtimes" replace />;

  function send(question: Question) {
    navigate(`/chat/${ask(undefined, { ...question, runtimeId, model })}`);
  }

  return (
    <Page heading={<RuntimeMenu runtimeId={runtimeId} onChange={(runtime) => setSearch({ runtime })} />}>
      <div className="welcome column">
        <h1>{runtimeId === DEMO ? t.demo.welcome : t.chat.welcome}</h1>
        <p>{runtimeId === DEMO ? t.demo.explanation : t.chat.promise}</p>
        <Failure error={runtimes.error} />
        {status && !status.groundedReady && (
          <Notice
            tone="warn"
            title={t.chat.notReady(status.displayName)}
            action={
              <Link href="/runtimes" className="button">
                {t.nav.runtimes}
              </Link>
            }
          >
            {status.blockingReason}
          </Notice>
        )}
        {runtimes.data && !runtimeId && <Notice>{t.chat.severalReady}</Notice>}
        <Composer draft={draft} onChange={setDraft} runtimeId={runtimeId} isFollowUp={false} onSend={send} />
        {runtimes.isPending && !runtimeId ? (
          <p className="step progress" role="status">
            <Spinner /> {t.runtimes.checking}
          </p>
        ) : runtimeId === DEMO ? (
          <DemoQuestions onPick={(question) => send({ question, deep: draft.deep })} />
        ) : (
          <Examples
            onPick={(text) => setDraft({ ...draft, text })}
            onBrief={() => setDraft({ ...draft, template: BRIEF })}
          />
        )}
      </div>
    </Page>
  );
}

export function ConversationPage({ id }: { id: string }) {
  const conversation = useConversations(({ byId }) => byId[id]);
  return conversation ? (
    <OpenConversation key={id} conversation={conversation} />
  ) : (
    <Redirect to="/" replace />
  );
}

function OpenConversation({ conversation }: { conversation: Conversation }) {
  const { id, title, turns } = conversation;
  const last = turns.at(-1);
  const runtimeId = last?.asked.runtimeId ?? undefined;
  const company = last?.asked.company;
  const model = useChosenModel(runtimeId);
  const [draft, setDraft] = useState<Draft>({
    text: "",
    company: company ? { code: company, name: last?.asked.labels?.company ?? company } : undefined,
  });
  const running = last?.state === "running";

  // The end of a turn writes the runtime's delivery axis.
  const client = useQueryClient();
  useEffect(() => {
    if (running) return () => void client.invalidateQueries({ queryKey: ["runtimes"] });
  }, [running, client]);

  const send = (question: Question) => ask(conversation, { ...question, runtimeId, model });
  const retry = useCallback(() => {
    const current = findConversation(id);
    const failed = current?.turns.at(-1);
    if (!current || !failed) return;
    const kept = failed.state === "refused" ? current.turns.slice(0, -1) : current.turns;
    ask({ ...current, turns: kept }, { ...failed.asked, model });
  }, [id, model]);

  return (
    <Page title={title} heading={<RuntimeMenu runtimeId={runtimeId} />}>
      <Thread turns={turns} onRetry={retry} />
      <div className="dock column">
        {runtimeId === DEMO && !running && (
          <DemoQuestions
            asked={turns.map((turn) => turn.asked.question)}
            onPick={(question) => send({ question })}
          />
        )}
        <Composer
          draft={draft}
          onChange={setDraft}
          runtimeId={runtimeId}
          isFollowUp
          onSend={send}
          onStop={running ? () => stop(last) : undefined}
        />
        <small>{runtimeId === DEMO ? t.demo.reminder : t.chat.reminder}</small>
      </div>
    </Page>
  );
}
