import { Ellipsis, Search } from "lucide-react";
import { type FormEvent, memo, useState } from "react";
import { Link, useRoute } from "wouter";
import { api } from "../api/routes";
import {
  type Conversation,
  deleteConversation,
  saveConversation,
  useConversations,
} from "../chat/conversations";
import { sessionOf } from "../chat/runs";
import { IconButton } from "../common/IconButton";
import { Menu, MenuItem } from "../common/Menu";
import { Modal } from "../common/Modal";
import { Notice } from "../common/Notice";
import { Spinner } from "../common/Spinner";
import { t } from "../i18n";

const SEARCH_FROM = 6;
const DAY_MS = 86_400_000;

export function ConversationList({ onNavigate }: { onNavigate?: () => void }) {
  const { byId, storageFailed } = useConversations();
  const [query, setQuery] = useState("");
  const all = Object.values(byId).sort((a, b) => b.updatedAt - a.updatedAt);
  const found = query ? all.filter((conversation) => mentions(conversation, query)) : all;
  return (
    <div className="conversations">
      {storageFailed && <Notice tone="warn">{t.nav.storageFailed}</Notice>}
      {(all.length >= SEARCH_FROM || query) && (
        <label className="nav-item nav-search">
          <Search />
          <input
            type="search"
            placeholder={t.nav.search}
            value={query}
            onChange={(event) => setQuery(event.target.value)}
          />
        </label>
      )}
      {(["today", "week", "earlier"] as const).map((age) => {
        const group = found.filter((conversation) => ageOf(conversation) === age);
        if (!group.length) return null;
        return (
          <section key={age}>
            <h2>{t.nav.ages[age]}</h2>
            <ul>
              {group.map((conversation) => (
                <Row key={conversation.id} conversation={conversation} onNavigate={onNavigate} />
              ))}
            </ul>
          </section>
        );
      })}
      {!found.length && <p>{query ? t.nav.noMatch : t.nav.noConversations}</p>}
    </div>
  );
}

const Row = memo(function Row({
  conversation,
  onNavigate,
}: {
  conversation: Conversation;
  onNavigate?: () => void;
}) {
  const { id, title, turns } = conversation;
  const href = `/chat/${id}`;
  const [isCurrent] = useRoute(href);
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = () => setDialog(undefined);

  function rename(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get("title")).trim();
    saveConversation({ ...conversation, title: typed || title });
    close();
  }

  function remove() {
    deleteConversation(id);
    const sessionId = sessionOf(turns);
    // The transcript is gone either way, and the server may have forgotten the session already.
    if (sessionId) api.closeSession(sessionId).catch(() => undefined);
  }

  return (
    <li>
      <Link
        href={href}
        className="nav-item"
        aria-current={isCurrent ? "page" : undefined}
        onClick={onNavigate}
      >
        <span className="clip">{title}</span>
        {turns.at(-1)?.state === "running" && !isCurrent && <Spinner />}
      </Link>
      <Menu
        trigger={
          <IconButton label={t.nav.optionsFor(title)}>
            <Ellipsis />
          </IconButton>
        }
      >
        <MenuItem onSelect={() => setDialog("rename")}>{t.nav.rename}</MenuItem>
        <MenuItem onSelect={() => setDialog("delete")}>{t.nav.delete}</MenuItem>
      </Menu>
      {dialog === "rename" && (
        <Modal title={t.nav.rename} onClose={close}>
          <form className="dialog-body" onSubmit={rename}>
            <input className="field" name="title" aria-label={t.nav.rename} defaultValue={title} />
            <div className="actions">
              <button type="submit" className="button primary">
                {t.common.save}
              </button>
            </div>
          </form>
        </Modal>
      )}
      {dialog === "delete" && (
        <Modal title={t.nav.delete} onClose={close}>
          <div className="dialog-body">
            <p>{t.nav.deleteWarning(title)}</p>
            <div className="actions">
              <button type="button" className="button" onClick={close}>
                {t.common.cancel}
              </button>
              <button type="button" className="button danger" onClick={remove}>
                {t.nav.delete}
              </button>
            </div>
          </div>
        </Modal>
      )}
    </li>
  );
});

function mentions({ title, turns }: Conversation, query: string): boolean {
  const texts = [title, ...turns.flatMap((turn) => [turn.asked.question, turn.result?.answer ?? ""])];
  return texts.some((text) => text.toLowerCase().includes(query.toLowerCase()));
}

function ageOf({ updatedAt }: Conversation): "today" | "week" | "earlier" {
  const midnight = new Date().setHours(0, 0, 0, 0);
  return updatedAt >= midnight ? "today" : updatedAt >= midnight - 7 * DAY_MS ? "week" : "earlier";
}
