/** Keys are write-only: the server says which are set, and never what they are. */

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/routes";
import type { KeyStatus } from "../api/schema";
import { WebLink } from "../common/links";
import { Failure } from "../common/Notice";
import { t } from "../i18n";

export function Keys() {
  const keys = useQuery({ queryKey: ["keys"], queryFn: api.keys });
  return (
    <section className="card stack" aria-label={t.data.keys}>
      <header>
        <h3>{t.data.keys}</h3>
        <small>{t.data.keysExplanation}</small>
      </header>
      <Failure error={keys.error} />
      {keys.data?.map((status) => (
        <KeyForm key={status.source} status={status} />
      ))}
    </section>
  );
}

function KeyForm({ status: { source, title, isSet, purpose, url } }: { status: KeyStatus }) {
  const client = useQueryClient();
  const [typed, setTyped] = useState("");
  const save = useMutation({
    mutationFn: (value: string) => api.setKey(source, value),
    gcTime: 0,
    onSuccess: (keys) => {
      setTyped("");
      client.setQueryData(["keys"], keys);
    },
  });
  const isContact = source === "sec";
  const removes = isSet && !typed.trim();

  return (
    <form
      className="key"
      aria-label={title}
      onSubmit={(event) => {
        event.preventDefault();
        if (typed.trim()) save.mutate(typed);
      }}
    >
      <div>
        <b>{title}</b>
        <WebLink href={url} className="clip">
          {t.data.purposes[source] ?? purpose}
        </WebLink>
        <span className="pill" data-tone={isSet ? "good" : "neutral"}>
          {isSet ? t.data.isSet : t.data.notSet}
        </span>
      </div>
      <div>
        <input
          className="field"
          type={isContact ? "text" : "password"}
          autoComplete="off"
          aria-label={title}
          placeholder={isSet ? t.data.replaceKey : isContact ? t.data.enterContact : t.data.enterKey}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        {removes ? (
          <button key="remove" type="button" className="button" onClick={() => save.mutate("")}>
            {t.data.remove}
          </button>
        ) : (
          <button key="save" type="submit" className="button" disabled={!typed.trim() || save.isPending}>
            {t.common.save}
          </button>
        )}
      </div>
      <Failure error={save.error} />
    </form>
  );
}
