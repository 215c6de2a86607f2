/** Ways to begin, under the composer of a new conversation. */

import { useQuery } from "@tanstack/react-query";
import { FileChartColumn, MessageSquare } from "lucide-react";
import { api } from "../api/routes";
import { Failure } from "../common/Notice";
import { language, t } from "../i18n";

interface Props {
  isDemo: boolean;
  onAsk: (question: string) => void;
  onBrief: () => void;
}

export function Suggestions({ isDemo, onAsk, onBrief }: Props) {
  const demo = useQuery({ queryKey: ["demo"], queryFn: api.demo, enabled: isDemo });
  const questions = isDemo ? inOurLanguage(demo.data?.questions ?? []) : t.chat.examples;
  return (
    <div className="suggestions">
      {questions.map((question) => (
        <button type="button" key={question} onClick={() => onAsk(question)}>
          <MessageSquare /> {question}
        </button>
      ))}
      {!isDemo && (
        <button type="button" onClick={onBrief}>
          <FileChartColumn /> {t.chat.writeBrief}
        </button>
      )}
      {isDemo && <Failure error={demo.error} />}
    </div>
  );
}

function inOurLanguage(questions: string[]): string[] {
  const ours = questions.filter((question) => /[가-힣]/.test(question) === (language === "ko"));
  return ours.length ? ours : questions;
}
