import { useQuery } from "@tanstack/react-query";
import { api } from "../api/routes";
import { language } from "../i18n";

export const BRIEF = "invest";

export interface LocalTemplate {
  name: string;
  title: string;
  /** Asked when the user types nothing, with the company's name in place of {company}. */
  question?: string;
}

export function useTemplates(): LocalTemplate[] {
  const { data = [] } = useQuery({ queryKey: ["templates"], queryFn: api.templates });
  return data.map(({ name, title, titleKo, question, questionKo }) =>
    language === "ko" ? { name, title: titleKo || title, question: questionKo } : { name, title, question },
  );
}
