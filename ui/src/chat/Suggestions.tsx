/** Questions to begin with. */

import { useQuery } from "@tanstack/react-query";
import { FileChartColumn, MessageSquare } from "lucide-react";
import { api } from "../api/routes";
import { Failure } from "../common/Notice";
import { language, t } from "../i18n";

export function Examples({ onPick, onBrief }: { onPick: (question: string) => void; onBrief: () => void }) {
  return (
    <div className="suggestions">
      <Questions questions={t.chat.examples} onPick={onPick} />
      <button type="button" onClick={onBrief}>
        <FileChartColumn /> {t.chat.writeBrief}
      </button>
    </div>
  );
}

/** The only questions that the demo's agent can answer, in the reader's language. */
export function DemoQuestions({
  asked = [],
  onPick,
}: {
  asked?: string[];
  onPick: (question: string) => void;
}) {
  const demo = useQuery({ queryKey: ["demo"], queryFn: api.demo });
  const questions = (demo.data?.questions ?? []).filter(
    (question) => /[가-힣]/.test(question) === (language === "ko") && !asked.includes(question),
  );
  return (
    <div className="suggestions">
      <Questions questions={questions} onPick={onPick} />
      <Failure error={demo.error} />
    </div>
  );
}

function Questions({ questions, onPick }: { questions: string[]; onPick: (question: string) => void }) {
  return questions.map((question) => (
    <button type="button" key={question} onClick={() => onPick(question)}>
      <MessageSquare /> {question}
    </button>
  ));
}
