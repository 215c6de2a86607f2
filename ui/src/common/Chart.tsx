import { useEffect, useRef, useState } from "react";
import type { View } from "vega";
import { t } from "../i18n";
import { Notice } from "./Notice";

export function Chart({ spec, label }: { spec: object; label: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const [error, setError] = useState<Error>();

  useEffect(() => {
    const container = frame.current;
    if (!container) return;
    const drawn: Promise<View | undefined> = import("./vega")
      .then(({ drawChart }) => drawChart(container, spec, container.clientWidth))
      .catch((failure) => void setError(failure));
    const resizes = new ResizeObserver(async () => (await drawn)?.width(container.clientWidth).runAsync());
    resizes.observe(container);
    return () => {
      resizes.disconnect();
      void drawn.then((view) => view?.finalize());
    };
  }, [spec]);

  if (error) {
    return (
      <Notice tone="warn" title={t.common.chartFailed}>
        {error.message}
      </Notice>
    );
  }
  return <div ref={frame} className="chart" role="img" aria-label={label} />;
}
