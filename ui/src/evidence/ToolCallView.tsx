import { useConversations } from "../chat/conversations";
import { describeTool, prettyArguments } from "../chat/toolWords";
import { t } from "../i18n";
import { Part } from "./parts";

/** Read from the store, so that a call that is still running gets its result here too. */
export function ToolCallView({ turnId, callId }: { turnId: string; callId: string }) {
  const step = useConversations(({ byId }) =>
    Object.values(byId)
      .flatMap(({ turns }) => turns)
      .find(({ id }) => id === turnId)
      ?.steps.find(({ kind, id }) => kind === "tool" && id === callId),
  );
  if (step?.kind !== "tool") return null;
  return (
    <>
      <header className="headline">
        <span className="muted">{step.name}</span>
        <strong>{describeTool(step).action}</strong>
      </header>
      <Part title={t.evidence.arguments}>
        <pre>{prettyArguments(step.args)}</pre>
      </Part>
      <Part title={t.evidence.result}>
        <pre>{step.output ?? t.evidence.noResult}</pre>
      </Part>
    </>
  );
}
