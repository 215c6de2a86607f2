import { useQuery } from "@tanstack/react-query";
import { ChevronDown, RefreshCw } from "lucide-react";
import { useState } from "react";
import { api } from "../api/routes";
import type { Holding, SyncStep } from "../api/schema";
import { Menu, MenuItem } from "../common/Menu";
import { Failure, Notice } from "../common/Notice";
import { ProgressLog } from "../common/ProgressLog";
import { Spinner } from "../common/Spinner";
import { useJob } from "../common/useJob";
import { formatAge, formatCount, t } from "../i18n";
import { Keys } from "./Keys";

export function DataSection() {
  const { data: status, error } = useQuery({ queryKey: ["data"], queryFn: api.dataStatus });
  return (
    <>
      <header className="section-heading">
        <h2>{t.data.heading}</h2>
      </header>
      <section className="card stack" aria-label={t.data.stored}>
        <header>
          <h3>{t.data.stored}</h3>
          {status && (
            <small>
              {status.folder} · {(status.sizeBytes / 1e6).toFixed(1)} MB
            </small>
          )}
        </header>
        <Failure error={error} />
        {status?.offline && <Notice>{t.data.offline}</Notice>}
        {status && (status.holdings.length ? <Holdings holdings={status.holdings} /> : <p>{t.data.empty}</p>)}
        <Sync />
      </section>
      <Keys />
    </>
  );
}

function Holdings({ holdings }: { holdings: Holding[] }) {
  return (
    <div className="table-frame stored">
      <table>
        <thead>
          <tr>
            {t.data.columns.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {holdings.map(({ name, subjects, items, latest, retrievedAt }) => (
            <tr key={name}>
              <th scope="row">{t.data.holdings[name] ?? name}</th>
              <td>{formatCount(subjects)}</td>
              <td>{formatCount(items)}</td>
              <td>{latest || "–"}</td>
              <td title={retrievedAt ?? undefined}>{retrievedAt ? formatAge(retrievedAt) : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Sync() {
  const [typed, setTyped] = useState("");
  const sync = useJob(api.sync, "data");
  return (
    <>
      <form
        className="inline-form"
        onSubmit={(event) => {
          event.preventDefault();
          sync.mutate({ companies: typed.split(",").flatMap((company) => company.trim() || []) });
        }}
      >
        <input
          className="field"
          aria-label={t.data.syncWhat}
          placeholder={t.data.syncWhat}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button type="submit" className="button" disabled={sync.isPending}>
          {sync.isPending ? <Spinner /> : <RefreshCw />} {t.data.sync}
        </button>
        <Menu
          align="end"
          trigger={
            <button type="button" className="button" disabled={sync.isPending}>
              {t.data.wholeMarket} <ChevronDown />
            </button>
          }
        >
          {(["KR", "US"] as const).map((market) => (
            <MenuItem key={market} onSelect={() => sync.mutate({ markets: [market] })}>
              {t.data.markets[market]}
            </MenuItem>
          ))}
        </Menu>
      </form>
      <ProgressLog lines={sync.lines} />
      <Failure error={sync.error} />
      {sync.data && <SyncOutcome steps={sync.data.steps} />}
    </>
  );
}

/** A sync ends properly even when some of its steps failed. */
function SyncOutcome({ steps }: { steps: SyncStep[] }) {
  const failed = steps.filter(
    ({ outcome, topic }) => outcome === "failed" || (outcome === "no_data" && topic === "statements"),
  );
  if (!failed.length) return <Notice tone="good" title={t.data.synced} />;
  return (
    <Notice tone="bad" title={t.data.syncFailed}>
      {failed.map(({ subject, topic, detail }) => `${subject} ${topic}: ${detail}`).join("\n")}
    </Notice>
  );
}
