import { useQuery } from "@tanstack/react-query";
import { Play, RotateCw } from "lucide-react";
import { Link } from "wouter";
import { api } from "../api/routes";
import type { RuntimeStatus } from "../api/schema";
import { Failure, Notice } from "../common/Notice";
import { Spinner } from "../common/Spinner";
import { DataSection } from "../data/DataSection";
import { t } from "../i18n";
import { TitledPage } from "../shell/Page";
import { RuntimeCard } from "./RuntimeCard";
import { DEMO, useRuntimeChange, useRuntimes } from "./useRuntimes";

const installedFirst = (a: RuntimeStatus, b: RuntimeStatus) =>
  Number(b.readiness.install) - Number(a.readiness.install);

export function RuntimeCenter() {
  const runtimes = useRuntimes();
  const problems = useQuery({ queryKey: ["runtimes", "problems"], queryFn: api.manifestProblems });
  const recheck = useRuntimeChange(() => api.runtimes(true));
  const nothingReady = runtimes.data?.every((runtime) => !runtime.groundedReady);

  return (
    <TitledPage title={t.nav.runtimes} explanation={t.runtimes.explanation} wide>
      {nothingReady && (
        <section className="demo-offer">
          <div>
            <h2>{t.demo.offer}</h2>
            <p>{t.demo.explanation}</p>
          </div>
          <Link href={`/?runtime=${DEMO}`} className="button primary">
            <Play /> {t.demo.start}
          </Link>
        </section>
      )}
      <header className="section-heading">
        <h2>{t.runtimes.heading}</h2>
        <button
          type="button"
          className="button"
          disabled={recheck.isPending}
          onClick={() => recheck.mutate()}
        >
          {recheck.isPending ? <Spinner /> : <RotateCw />} {t.runtimes.recheckAll}
        </button>
      </header>
      <Failure error={runtimes.error ?? recheck.error} />
      {runtimes.isPending && (
        <p className="step" role="status">
          <Spinner /> {t.runtimes.checking}
        </p>
      )}
      <div className="cards">
        {runtimes.data?.toSorted(installedFirst).map((runtime) => (
          <RuntimeCard key={runtime.runtimeId} runtime={runtime} />
        ))}
      </div>
      {problems.data?.map(({ file, message }) => (
        <Notice key={file} tone="warn" title={t.runtimes.badManifest(file)}>
          {message}
        </Notice>
      ))}
      <DataSection />
    </TitledPage>
  );
}
