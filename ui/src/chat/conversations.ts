/** The conversations, kept in this browser's IndexedDB, since the server stores no transcript. */

import { createStore, del, get, set, values } from "idb-keyval";
import { create } from "zustand";
import type { Turn } from "./turn";

export interface Conversation {
  id: string;
  title: string;
  updatedAt: number;
  turns: Turn[];
}

interface Conversations {
  byId: Record<string, Conversation>;
  storageFailed: boolean;
}

export const useConversations = create<Conversations>(() => ({ byId: {}, storageFailed: false }));

const SAVE_EVERY_MS = 500;
const database = createStore("dartlab", "conversations");
const otherTabs = new BroadcastChannel("dartlab-conversations");
const pendingSaves = new Map<string, number>();

/** Loads what is stored, then keeps up with other tabs. `onLoad` sees each conversation that arrives. */
export async function loadConversations(onLoad: (conversation: Conversation) => void): Promise<void> {
  const adopt = (conversation: Conversation) => {
    remember(conversation);
    onLoad(conversation);
  };
  otherTabs.onmessage = async ({ data: id }: MessageEvent<string>) => {
    const stored = await get<Conversation>(id, database);
    if (!stored) forget(id);
    else adopt(merged(stored, findConversation(id)));
  };
  await storing(async () => (await values<Conversation>(database)).forEach(adopt));
}

export function findConversation(id: string): Conversation | undefined {
  return useConversations.getState().byId[id];
}

export function saveConversation(conversation: Conversation): void {
  remember(conversation);
  void write(conversation.id);
}

export function deleteConversation(id: string): void {
  forget(id);
  void write(id);
}

export function changeTurn(conversationId: string, turnId: string, change: (turn: Turn) => Turn): void {
  const conversation = findConversation(conversationId);
  const before = conversation?.turns.find((turn) => turn.id === turnId);
  if (!conversation || !before) return;
  const after = change(before);
  remember({ ...conversation, turns: conversation.turns.map((turn) => (turn === before ? after : turn)) });

  // Text and its sequence number are saved together, so a reload replays exactly what a late save missed.
  if (after.run !== before.run || after.state !== before.state) void write(conversationId);
  else if (!pendingSaves.has(conversationId)) {
    pendingSaves.set(conversationId, window.setTimeout(write, SAVE_EVERY_MS, conversationId));
  }
}

async function write(id: string): Promise<void> {
  clearTimeout(pendingSaves.get(id));
  pendingSaves.delete(id);
  const conversation = findConversation(id);
  await storing(() => (conversation ? set(id, conversation, database) : del(id, database)));
  const last = conversation?.turns.at(-1);
  // Another tab can follow a run only once the run has a name.
  if (last?.state !== "running" || last.run) otherTabs.postMessage(id);
}

/** Each tab follows a running turn by itself, and taking another tab's text would splice it. */
function merged(stored: Conversation, mine = stored): Conversation {
  const newer = stored.updatedAt >= mine.updatedAt ? stored : mine;
  const turns = newer.turns.map((turn) => {
    const own = mine.turns.find(({ id }) => id === turn.id);
    return own && (own.state === "running" || own.sequence >= turn.sequence) ? own : turn;
  });
  return { ...newer, turns };
}

async function storing(action: () => Promise<unknown>): Promise<void> {
  await action().catch(() => useConversations.setState({ storageFailed: true }));
}

function remember(conversation: Conversation): void {
  useConversations.setState(({ byId }) => ({ byId: { ...byId, [conversation.id]: conversation } }));
}

function forget(id: string): void {
  useConversations.setState(({ byId: { [id]: _, ...rest } }) => ({ byId: rest }));
}
