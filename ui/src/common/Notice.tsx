import { CircleAlert, CircleCheck, Info } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  tone?: "neutral" | "good" | "warn" | "bad";
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = "neutral", title, action, children }: Props) {
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : "note"}>
      {tone === "neutral" ? <Info /> : tone === "good" ? <CircleCheck /> : <CircleAlert />}
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {action}
    </div>
  );
}

export function Failure({ error }: { error: Error | null }) {
  return error && <Notice tone="bad">{error.message}</Notice>;
}
