import { useQuery } from "@tanstack/react-query";
import { api } from "../api/routes";
import type { Fact } from "../api/schema";
import { language, t } from "../i18n";

/** Names a fact in the reader's language. One that is no standard account or measure keeps its own label. */
export function useFactName(): (fact: Fact) => string {
  const { data: names } = useQuery({
    queryKey: ["names"],
    queryFn: api.names,
    staleTime: Number.POSITIVE_INFINITY,
  });
  return ({ account, label }) => {
    const [base = "", ...changes] = account.split(":");
    const words = [names?.[base]?.[language], ...changes.map((change) => t.evidence.changes[change])];
    return words.every(Boolean) ? words.join(" ") : label;
  };
}
