// Generated from the Python definitions by `npm run types`. Do not edit.

export type AnyBody =
  | Problem
  | AskBody
  | AppContext
  | AskResult
  | Quality
  | ClaimCell
  | Figure
  | Fact
  | Entity
  | Period
  | Source
  | Vintage
  | RefSummary
  | RuntimeCoverage
  | ToolCall
  | Usage
  | RunStarted
  | RunFinished
  | RunError
  | TextMessageStart
  | TextMessageContent
  | TextMessageEnd
  | ReasoningMessageChunk
  | ToolCallStart
  | ToolCallArgs
  | ToolCallEnd
  | ToolCallResult
  | StateSnapshot
  | StateDelta
  | MessagesSnapshot
  | SnapshotMessage
  | ActivitySnapshot
  | Custom
  | Raw
  | RunAgentInput
  | ForwardedProps
  | RuntimeStatus
  | Readiness
  | ManifestProblem
  | Preferences
  | DefaultRuntime
  | RuntimeChoice
  | SetupPlan
  | SetupStep
  | PlanApproval
  | JobProgress
  | JobDone
  | JobFailed
  | Plan
  | Model
  | ModelChoice
  | SessionView
  | NewSession
  | Cancellation
  | ApprovalDecision
  | OutcomeSummary
  | Outcome
  | EvidenceView
  | Ref
  | Document
  | Grid
  | GridRow
  | GridCell
  | Input
  | HistoryPoint
  | OpenedRef
  | DataStatus
  | Holding
  | KeyStatus
  | SyncBody
  | SyncReport
  | SyncStep
  | KeyBody
  | Health
  | Template
  | Demo
  | Name
  | TextBody
  | Verification
  | ExportBody;

export interface Problem {
  error: string;
}
export interface AskBody {
  question?: string;
  stream?: boolean;
  company?: string | null;
  context?: AppContext;
  runtimeId?: string | null;
  sessionId?: string | null;
  model?: string | null;
  template?: string | null;
  deep?: boolean;
  critic?: string | null;
  remember?: boolean;
  canApprove?: boolean;
}
export interface AppContext {
  company?: string | null;
  period?: string | null;
  reportMode?: string | null;
  include?: string[];
  exclude?: string[];
  dashboardSnapshot?: {
    [k: string]: unknown;
  } | null;
}
export interface AskResult {
  status: "cancelled" | "completed" | "failed" | "incomplete";
  answer: string;
  error: string | null;
  sessionId: string;
  runtimeId: string;
  outcomeId: string;
  quality: Quality;
  refs?: RefSummary[];
  runtimeCoverage?: RuntimeCoverage;
  usage?: Usage;
  notices?: string[];
}
export interface Quality {
  status: "failed" | "unverified" | "verified";
  reasons?: string[];
  requiredClaimCells?: ClaimCell[];
  coveredClaimCells?: ClaimCell[];
  figures?: Figure[];
}
export interface ClaimCell {
  target: string;
  metric: string;
  period: string;
}
export interface Figure {
  text: string;
  start: number;
  end: number;
  verdict: "contradicted" | "exempt" | "supported" | "unsupported";
  ref?: string | null;
  expected?: string | null;
  reason?: string;
  fact?: Fact | null;
}
export interface Fact {
  company: Entity | null;
  account: string;
  label: string;
  value: string;
  period: Period;
  unit?: "amount" | "days" | "number" | "per_share" | "percent" | "points" | "shares" | "times";
  currency?: string | null;
  scope?: ("consolidated" | "separate") | null;
  nature?: "assumed" | "derived" | "estimate" | "filed" | "observed";
  source?: Source | null;
  formula?: string;
  inputs?: Fact[];
  vintages?: Vintage[];
  warnings?: string[];
  variant?: string;
}
export interface Entity {
  id: string;
  name: string;
  code: string;
  market: "KR" | "US";
}
export interface Period {
  kind: "day" | "month" | "quarter" | "span" | "ttm" | "year" | "ytd";
  year: number;
  end: string;
  start?: string | null;
  quarter?: number | null;
  firstYear?: number | null;
}
export interface Source {
  provider: string;
  id: string;
  title?: string;
  date?: string | null;
  url?: string;
}
export interface Vintage {
  value: string;
  source: Source;
}
export interface RefSummary {
  id: string;
  kind: "api" | "artifact" | "date" | "doc" | "execution" | "skill" | "table" | "value" | "verify" | "web";
  title: string;
  tool: string;
  callId: string;
  company?: string | null;
  period?: string | null;
  value?: string | null;
  text?: string | null;
  source?: string | null;
  url?: string | null;
}
export interface RuntimeCoverage {
  calls?: ToolCall[];
  skills?: string[];
  used?: string[];
  met?: string[];
  missing?: string[];
}
export interface ToolCall {
  callId: string;
  tool: string;
  capability: string | null;
  ok: boolean;
}
export interface Usage {
  inputTokens?: number | null;
  cachedInputTokens?: number | null;
  outputTokens?: number | null;
  reasoningTokens?: number | null;
  costUsd?: number | null;
  model?: string | null;
}
export interface RunStarted {
  type: "RUN_STARTED";
  threadId: string;
  runId: string;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface RunFinished {
  type: "RUN_FINISHED";
  threadId: string;
  runId: string;
  result: unknown;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface RunError {
  type: "RUN_ERROR";
  message: string;
  code?: string | null;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface TextMessageStart {
  type: "TEXT_MESSAGE_START";
  messageId: string;
  phase?: ("answer" | "commentary") | null;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface TextMessageContent {
  type: "TEXT_MESSAGE_CONTENT";
  messageId: string;
  delta: string;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface TextMessageEnd {
  type: "TEXT_MESSAGE_END";
  messageId: string;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface ReasoningMessageChunk {
  type: "REASONING_MESSAGE_CHUNK";
  messageId: string;
  delta: string;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface ToolCallStart {
  type: "TOOL_CALL_START";
  toolCallId: string;
  toolCallName: string;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface ToolCallArgs {
  type: "TOOL_CALL_ARGS";
  toolCallId: string;
  delta: string;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface ToolCallEnd {
  type: "TOOL_CALL_END";
  toolCallId: string;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface ToolCallResult {
  type: "TOOL_CALL_RESULT";
  messageId: string;
  toolCallId: string;
  content: string;
  isError?: boolean;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface StateSnapshot {
  type: "STATE_SNAPSHOT";
  snapshot: {
    [k: string]: unknown;
  };
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface StateDelta {
  type: "STATE_DELTA";
  delta: {
    [k: string]: unknown;
  }[];
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface MessagesSnapshot {
  type: "MESSAGES_SNAPSHOT";
  messages: SnapshotMessage[];
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface SnapshotMessage {
  id: string;
  role: "assistant";
  content: string;
}
export interface ActivitySnapshot {
  type: "ACTIVITY_SNAPSHOT";
  messageId: string;
  activityType: "notice" | "pass" | "retry";
  content: {
    [k: string]: unknown;
  };
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface Custom {
  type: "CUSTOM";
  name: string;
  value: {
    [k: string]: unknown;
  };
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface Raw {
  type: "RAW";
  event: unknown;
  sessionId?: string;
  turnId?: string;
  sequence?: number;
  timestamp?: number;
}
export interface RunAgentInput {
  threadId: string;
  runId: string;
  messages: {
    [k: string]: unknown;
  }[];
  state?: {
    [k: string]: unknown;
  };
  forwardedProps?: ForwardedProps | null;
}
export interface ForwardedProps {
  company?: string | null;
  context?: AppContext;
  runtimeId?: string | null;
  sessionId?: string | null;
  model?: string | null;
  template?: string | null;
  deep?: boolean;
  critic?: string | null;
  remember?: boolean;
  canApprove?: boolean;
}
export interface RuntimeStatus {
  runtimeId: string;
  displayName: string;
  version: string | null;
  executable: string | null;
  officialUrl: string;
  readiness: Readiness;
  groundedReady: boolean;
  investmentReady: boolean;
  blockingReason: string | null;
  nextCommand: string | null;
  isDefault: boolean;
  billing: string;
  model: string | null;
  tools: string[];
  registration: "absent" | "current" | "outdated";
  checkedAt: number;
}
export interface Readiness {
  install: boolean;
  auth: boolean | null;
  protocol: boolean | null;
  grounding: boolean | null;
  delivery: "blocked" | "unknown" | "verified";
  ready: boolean;
}
export interface ManifestProblem {
  file: string;
  message: string;
}
export interface Preferences {
  runtimeId: string | null;
  models: {
    [k: string]: string;
  };
}
export interface DefaultRuntime {
  runtimeId: string;
}
export interface RuntimeChoice {
  runtimeId?: string | null;
}
export interface SetupPlan {
  runtimeId: string;
  displayName: string;
  officialUrl: string;
  steps: SetupStep[];
  digest: string;
}
export interface SetupStep {
  name: "default" | "grounding" | "install" | "login";
  summary: string;
  done: boolean;
  argv?: string[];
}
export interface PlanApproval {
  runtimeId: string;
  approvedDigest: string;
  stream?: boolean;
}
export interface JobProgress {
  type: "progress";
  text: string;
}
export interface JobDone {
  type: "done";
  result: unknown;
}
export interface JobFailed {
  type: "error";
  error: string;
}
export interface Plan {
  runtimeId: string;
  action: "install" | "login" | "mcp";
  summary: string;
  argv: string[];
  firstArgv?: string[];
  officialUrl: string;
  digest?: string;
}
export interface Model {
  id: string;
  name: string;
  isDefault?: boolean;
}
export interface ModelChoice {
  model: string | null;
}
export interface SessionView {
  sessionId: string;
  runtimeId: string;
  nativeId: string | null;
  cwd: string;
  model: string | null;
  createdAt: number;
  updatedAt: number;
  turns: number;
  lastSequence: number;
  usage: Usage;
  hot: boolean;
  running: boolean;
}
export interface NewSession {
  runtimeId?: string | null;
  model?: string | null;
}
export interface Cancellation {
  cancelled: boolean;
}
export interface ApprovalDecision {
  approvalId: string;
  allow: boolean;
}
export interface OutcomeSummary {
  reached: {
    [k: string]: number;
  };
  outcomes: Outcome[];
}
export interface Outcome {
  outcomeId: string;
  sessionId: string;
  runtimeId: string;
  stage: "delivered" | "grounded" | "retained" | "scoped" | "started" | "verified";
  startedAt: string;
  updatedAt: string;
  status: string | null;
  badge: string | null;
  skills: string[];
  tips: string[];
}
export interface EvidenceView {
  outcomeId: string;
  ref: Ref;
  text: string | null;
  formula: string | null;
  inputs: Input[];
  table: Ref | null;
  history: HistoryPoint[];
}
export interface Ref {
  id: string;
  kind: "api" | "artifact" | "date" | "doc" | "execution" | "skill" | "table" | "value" | "verify" | "web";
  title: string;
  tool: string;
  callId: string;
  fact?: Fact | null;
  inputs?: string[];
  document?: Document | null;
  grid?: Grid | null;
  detail?: {
    [k: string]: unknown;
  } | null;
  preview?: boolean;
}
export interface Document {
  company: Entity | null;
  kind: "audit_opinion" | "filing" | "key_audit_matter" | "news" | "note" | "section";
  title: string;
  text: string;
  source: Source;
  period?: Period | null;
  scope?: ("consolidated" | "separate") | null;
}
export interface Grid {
  rowHeading: string;
  columns: string[];
  rows: GridRow[];
}
export interface GridRow {
  label: string;
  cells: GridCell[];
}
export interface GridCell {
  text: string;
  ref?: string | null;
}
export interface Input {
  ref: Ref;
  text: string;
}
export interface HistoryPoint {
  period: string;
  value: string;
  text: string;
  current: boolean;
}
export interface OpenedRef {
  refId: string;
}
export interface DataStatus {
  folder: string;
  formatVersion: number;
  sizeBytes: number;
  offline: boolean;
  companies: {
    [k: string]: number;
  };
  holdings: Holding[];
  keys: KeyStatus[];
}
export interface Holding {
  name: string;
  subjects: number;
  items: number;
  latest: string;
  retrievedAt: string | null;
  minItems?: 0;
}
export interface KeyStatus {
  source: string;
  title: string;
  isSet: boolean;
  purpose: string;
  url: string;
  variable: string;
}
export interface SyncBody {
  companies?: string[];
  markets?: ("KR" | "US")[];
  force?: boolean;
  stream?: boolean;
}
export interface SyncReport {
  steps: SyncStep[];
}
export interface SyncStep {
  subject: string;
  topic: string;
  outcome: "failed" | "fetched" | "fresh" | "no_data" | "skipped";
  detail: string;
}
export interface KeyBody {
  value: string;
}
export interface Health {
  status: "ok";
  version: string;
}
export interface Template {
  name: string;
  title: string;
  guidance: string;
  titleKo?: string;
  question?: string;
  questionKo?: string;
  sections?: [string, string][];
}
export interface Demo {
  runtimeId: string;
  questions: string[];
}
export interface Name {
  ko: string;
  en: string;
}
export interface TextBody {
  text: string;
}
export interface Verification {
  status: "unverified" | "verified";
  figures: Figure[];
  reasons?: string[];
}
export interface ExportBody {
  format: string;
  question: string;
  result: AskResult;
}
