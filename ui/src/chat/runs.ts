/** Starting a run and following it to its end, through dropped connections and reloads. */

import { create } from "zustand";
import type { AnyEvent } from "../api/events";
import { eventBatches, Refusal } from "../api/http";
import { api } from "../api/routes";
import { type Conversation, changeTurn, findConversation, saveConversation } from "./conversations";
import { applyEvent, endTurn, newTurn, type Question, type Turn } from "./turn";

// The server waits 10 seconds for us, then cancels the turn. After that we only fetch how it ended.
const RETRY_DELAYS_MS = [100, 400, ...Array<number>(10).fill(1000), ...Array<number>(10).fill(5000)];

export type Link = "connected" | "reconnecting" | "stopping";

/** The state of the connection of each turn that this tab is following. */
export const useLinks = create<Record<string, Link | undefined>>(() => ({}));

/** Asks in a conversation, or in a new one. Returns the conversation's id. */
export function ask(conversation: Conversation | undefined, asked: Question): string {
  const turn = newTurn(uniqueId(), asked);
  const id = conversation?.id ?? uniqueId();
  const turns = conversation?.turns ?? [];
  const title = conversation?.title ?? asked.question.slice(0, 120);
  saveConversation({ id, title, updatedAt: Date.now(), turns: [...turns, turn] });
  const { labels: _, ...body } = asked;
  void follow(id, turn.id, () => api.ask({ ...body, sessionId: sessionOf(turns) }));
  return id;
}

export function resume(conversation: Conversation): void {
  const turn = conversation.turns.at(-1);
  if (turn?.state === "running" && !useLinks.getState()[turn.id]) void follow(conversation.id, turn.id);
}

export function stop(turn: Turn): void {
  useLinks.setState({ [turn.id]: "stopping" });
  // Before the run has a name there is nothing to cancel; `follow` calls again when it has one.
  if (turn.run) api.cancel(turn.run.sessionId).catch(() => useLinks.setState({ [turn.id]: "connected" }));
}

export function sessionOf(turns: Turn[]): string | undefined {
  return turns.findLast((turn) => turn.run)?.run?.sessionId;
}

async function follow(conversationId: string, turnId: string, start?: () => Promise<Response>) {
  const current = () => findConversation(conversationId)?.turns.find(({ id }) => id === turnId);
  const end = (state: Turn["state"], error?: string) =>
    changeTurn(conversationId, turnId, (turn) =>
      turn.state === "running" ? endTurn(turn, state, error) : turn,
    );
  const isStopping = () => useLinks.getState()[turnId] === "stopping";
  const setLink = (link: Link) => isStopping() || useLinks.setState({ [turnId]: link });
  let failures = 0;

  async function read(response: Response) {
    setLink("connected");
    for await (const batch of eventBatches<AnyEvent>(response)) {
      const before = current();
      changeTurn(conversationId, turnId, (turn) => batch.reduce(applyEvent, turn));
      const after = current();
      if (after?.sequence !== before?.sequence) failures = 0;
      if (after?.run && !before?.run && isStopping()) stop(after);
    }
  }

  setLink("connected");
  try {
    if (start) await read(await start());
  } catch (error) {
    if (!current()?.run) end("refused", (error as Error).message);
  }
  for (let turn = current(); turn?.state === "running" && turn.run; turn = current()) {
    const delay = RETRY_DELAYS_MS[failures++];
    if (delay === undefined) break;
    setLink("reconnecting");
    await new Promise((resolve) => setTimeout(resolve, delay));
    try {
      await read(await api.events(turn.run.sessionId, turn.sequence));
      // A replay that ends properly with nothing new means that the server no longer has this run.
      if (current()?.sequence === turn.sequence) break;
    } catch (error) {
      if (error instanceof Refusal) break;
    }
  }
  end("lost");
  useLinks.setState({ [turnId]: undefined });
}

/** crypto.randomUUID exists only on HTTPS and localhost, and the app may be opened across a network. */
function uniqueId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
}
