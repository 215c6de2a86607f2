/** Every call that the app makes. docs/http.md describes the routes. */

import { get, type JobOptions, job, post, posting, request } from "./http";
import type * as Schema from "./schema";

const part = encodeURIComponent;
const RUNTIMES = "/agent/runtimes";
const runtime = (id: string) => `${RUNTIMES}/${part(id)}`;
const session = (id: string) => `/agent/sessions/${part(id)}`;
const outcome = (id: string) => `/agent/product-outcomes/${part(id)}`;

export const api = {
  ask: (body: Schema.AskBody) => request("/ask", posting({ ...body, stream: true, canApprove: true })),
  events: (sessionId: string, after: number) =>
    request(`${session(sessionId)}/events?afterSequence=${after}`, {}),
  cancel: (sessionId: string) => post<Schema.Cancellation>(`${session(sessionId)}/cancel`),
  decide: (sessionId: string, decision: Schema.ApprovalDecision) =>
    request(`${session(sessionId)}/approval`, posting(decision)),
  closeSession: (sessionId: string) => request(session(sessionId), { method: "DELETE" }),

  evidence: (outcomeId: string, refId: string) =>
    get<Schema.EvidenceView>(`${outcome(outcomeId)}/evidence/${part(refId)}`),
  sendReceipt: (outcomeId: string, refId: string) =>
    post<Schema.Outcome>(`${outcome(outcomeId)}/verify`, { refId }),
  verify: (text: string) => post<Schema.Verification>("/verify", { text }),
  export: async (format: string, question: string, result: Schema.AskResult) =>
    (await request("/export", posting({ format, question, result }))).blob(),
  names: () => get<Record<string, Schema.Name>>("/names"),
  templates: () => get<Schema.Template[]>("/templates"),
  demo: () => get<Schema.Demo>("/demo"),

  runtimes: (refresh: boolean) => get<Schema.RuntimeStatus[]>(`${RUNTIMES}?refresh=${refresh}`),
  manifestProblems: () => get<Schema.ManifestProblem[]>(`${RUNTIMES}/problems`),
  probe: (runtimeId: string) => post<Schema.RuntimeStatus>(`${runtime(runtimeId)}/probe`),
  preferences: () => get<Schema.Preferences>(`${RUNTIMES}/default`),
  chooseDefault: (runtimeId: string) => post<Schema.Preferences>(`${RUNTIMES}/default`, { runtimeId }),
  models: (runtimeId: string) => get<Schema.Model[]>(`${runtime(runtimeId)}/models`),
  chooseModel: (runtimeId: string, model: string | null) =>
    post<Schema.Preferences>(`${runtime(runtimeId)}/model`, { model }),
  setupPlan: (runtimeId: string) => post<Schema.SetupPlan>(`${RUNTIMES}/setup/plan`, { runtimeId }),
  plan: (runtimeId: string, action: Schema.Plan["action"]) =>
    get<Schema.Plan>(`${runtime(runtimeId)}/${action}/plan`),
  apply: (action: Schema.Plan["action"] | "setup", approval: Schema.PlanApproval, options: JobOptions) =>
    job<unknown>(`${RUNTIMES}/${action}/apply`, approval, options),

  companies: (q: string, runtimeId = "") =>
    get<Schema.Entity[]>(`/companies?${new URLSearchParams({ q, runtimeId })}`),
  dataStatus: () => get<Schema.DataStatus>("/data/status"),
  sync: (body: Schema.SyncBody, options: JobOptions) => job<Schema.SyncReport>("/data/sync", body, options),
  keys: () => get<Schema.KeyStatus[]>("/data/keys"),
  setKey: (source: string, value: string) =>
    post<Schema.KeyStatus[]>(`/data/keys/${part(source)}`, { value }),
};
