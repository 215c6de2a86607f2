// Asks each question of one thread through AG-UI's own client, and prints what the client made of it.
import { HttpAgent } from "@ag-ui/client";

const { url, forwardedProps, questions } = JSON.parse(process.argv[2]);
const warnings = [];
console.warn = (...words) => warnings.push(words.join(" "));

const agent = new HttpAgent({ url });
const runs = [];
for (const [index, { text, stop }] of questions.entries()) {
  agent.addMessage({ id: `user-${index}`, role: "user", content: text });
  const events = [];
  const onEvent = async ({ event }) => {
    events.push(event);
    if (event.type !== "TEXT_MESSAGE_CONTENT") return;
    if (stop === "abort") agent.abortRun();
    if (stop === "cancel") {
      await fetch(new URL(`/api/agent/sessions/${event.metadata.sessionId}/cancel`, url), { method: "POST" });
    }
  };
  await agent.runAgent({ runId: `run-${index}`, forwardedProps }, { onEvent });
  runs.push(events);
}
console.log(JSON.stringify({ runs, messages: agent.messages, warnings }));
