/** Any text, pasted and checked against the stored filings. No agent is involved. */

import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useEffect, useRef } from "react";
import { create } from "zustand";
import { Badge } from "../answer/Badge";
import { Prose } from "../answer/Prose";
import { api } from "../api/routes";
import { Failure } from "../common/Notice";
import { Spinner } from "../common/Spinner";
import { closeEvidence } from "../evidence/selection";
import { t } from "../i18n";
import { TitledPage } from "../shell/Page";

// Outside the page, so that a visit to another page loses nothing.
const usePasted = create(() => ({ text: "" }));

export function CheckPage() {
  const { text } = usePasted();
  const check = useMutation({ mutationFn: api.verify, onMutate: closeEvidence });
  const verdict = useRef<HTMLElement>(null);

  useEffect(() => {
    if (check.data) verdict.current?.scrollIntoView({ block: "nearest" });
  }, [check.data]);

  function submit(event: FormEvent) {
    event.preventDefault();
    if (text.trim()) check.mutate(text);
  }

  return (
    <TitledPage title={t.nav.check} explanation={t.check.explanation}>
      <form className="check-form" onSubmit={submit}>
        <textarea
          className="field"
          aria-label={t.check.text}
          placeholder={t.check.placeholder}
          value={text}
          onChange={(event) => usePasted.setState({ text: event.target.value })}
          onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}
        />
        <button type="submit" className="button primary" disabled={!text.trim() || check.isPending}>
          {check.isPending && <Spinner />} {t.check.submit}
        </button>
      </form>
      <Failure error={check.error} />
      {check.data && (
        <section ref={verdict} className="card stack" aria-label={t.check.result}>
          {check.variables !== text && <small data-tone="warn">{t.check.edited}</small>}
          <Badge quality={check.data} />
          <Prose text={check.variables} figures={check.data.figures} />
        </section>
      )}
    </TitledPage>
  );
}
