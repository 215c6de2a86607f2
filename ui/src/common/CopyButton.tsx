import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { t } from "../i18n";
import { IconButton } from "./IconButton";

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  // Browsers offer the clipboard only on HTTPS and localhost.
  if (!navigator.clipboard) return null;
  async function copy() {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(setCopied, 1500, false);
  }
  return (
    <IconButton label={copied ? t.common.copied : t.common.copy} onClick={copy}>
      {copied ? <Check /> : <Copy />}
    </IconButton>
  );
}
