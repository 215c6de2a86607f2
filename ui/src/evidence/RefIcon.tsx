import { ChartColumn, Code, FileText, Hash, Info, Newspaper, Table2 } from "lucide-react";
import type { RefSummary } from "../api/schema";

const ICONS: Partial<Record<RefSummary["kind"], typeof Info>> = {
  table: Table2,
  value: Hash,
  doc: FileText,
  web: Newspaper,
  artifact: ChartColumn,
  execution: Code,
};

export function RefIcon({ kind }: { kind: RefSummary["kind"] }) {
  const Icon = ICONS[kind] ?? Info;
  return <Icon />;
}
