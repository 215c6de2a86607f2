import { createParser } from "eventsource-parser";
import { t } from "../i18n";
import type { JobDone, JobFailed, JobProgress, Problem } from "./schema";

// The server pings every 15 seconds. A tunnel or a sleep can leave a connection open and dead.
const SILENCE_MS = 45_000;

/** The server answered, and said no. Any other error means that it could not be reached. */
export class Refusal extends Error {}

export async function request(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(`/api${path}`, init).catch((cause) => {
    throw new Error(t.common.unreachable, { cause });
  });
  if (response.ok) return response;
  const problem: Problem | undefined = await response.json().catch(() => undefined);
  // Without our own error body it came from a proxy, so the server itself was not reached.
  throw problem?.error ? new Refusal(problem.error) : new Error(`HTTP ${response.status}`);
}

export function posting(body: object, signal?: AbortSignal): RequestInit {
  return {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  };
}

export async function get<Reply>(path: string): Promise<Reply> {
  return (await request(path, {})).json();
}

export async function post<Reply>(path: string, body: object = {}): Promise<Reply> {
  return (await request(path, posting(body))).json();
}

/** Server-sent events, in the batches in which they arrived, so that a fast stream renders once a batch. */
export async function* eventBatches<Event>(response: Response): AsyncGenerator<Event[]> {
  const events: Event[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) });
  if (!response.body) return;
  const dead = new AbortController();
  const reader = response.body.pipeThrough(new TextDecoderStream(), { signal: dead.signal }).getReader();
  while (true) {
    const silence = setTimeout(() => dead.abort(new Error(t.common.unreachable)), SILENCE_MS);
    const chunk = await reader.read().finally(() => clearTimeout(silence));
    if (chunk.done) return;
    parser.feed(chunk.value);
    if (events.length) yield events.splice(0);
  }
}

export interface JobOptions {
  onProgress: (line: string) => void;
  signal: AbortSignal;
}

/** A plan or a sync, which reports lines of progress and then its result. */
export async function job<Result>(path: string, body: object, options: JobOptions): Promise<Result> {
  const response = await request(path, posting({ ...body, stream: true }, options.signal));
  for await (const batch of eventBatches<JobProgress | JobDone | JobFailed>(response)) {
    for (const event of batch) {
      if (event.type === "done") return event.result as Result;
      if (event.type === "error") throw new Refusal(event.error);
      options.onProgress(event.text);
    }
  }
  throw new Error(t.common.unreachable);
}
