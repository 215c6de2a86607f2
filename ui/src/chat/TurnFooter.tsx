import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { api } from "../api/routes";
import type { AskResult, Usage } from "../api/schema";
import { CopyButton } from "../common/CopyButton";
import { IconButton } from "../common/IconButton";
import { Menu, MenuItem } from "../common/Menu";
import { Failure } from "../common/Notice";
import { formatCount, t } from "../i18n";
import { useRuntimeName } from "../runtimes/useRuntimes";
import type { Turn } from "./turn";

export function TurnFooter({ turn, result }: { turn: Turn; result: AskResult }) {
  const runtime = useRuntimeName(result.runtimeId);
  const exporting = useMutation({
    mutationFn: async (format: string) =>
      download(
        await api.export(format, turn.asked.question, result),
        `dartlab-${result.outcomeId}.${format}`,
      ),
  });
  const facts = [runtime, result.usage?.model ?? turn.agent?.model, ...usageWords(result.usage)];
  return (
    <>
      <footer className="turn-footer">
        {result.answer && <CopyButton text={result.answer} />}
        {result.answer && result.outcomeId && (
          <Menu
            trigger={
              <IconButton label={t.chat.export}>
                <Download />
              </IconButton>
            }
          >
            {Object.entries(t.chat.formats).map(([format, name]) => (
              <MenuItem key={format} onSelect={() => exporting.mutate(format)}>
                {name}
              </MenuItem>
            ))}
          </Menu>
        )}
        <span className="usage" title={turn.agent?.billing && t.runtimes.billedTo(turn.agent.billing)}>
          {facts.filter(Boolean).join(" · ")}
        </span>
      </footer>
      <Failure error={exporting.error} />
    </>
  );
}

function usageWords({ inputTokens, outputTokens, costUsd }: Usage = {}): (string | false)[] {
  if (!inputTokens && !outputTokens && !costUsd) return [];
  return [
    inputTokens != null && t.chat.tokensIn(formatCount(inputTokens)),
    outputTokens != null && t.chat.tokensOut(formatCount(outputTokens)),
    costUsd != null && `$${costUsd.toFixed(costUsd < 0.1 ? 4 : 2)}`,
  ];
}

function download(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 10_000, href);
}
