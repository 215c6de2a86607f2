import { useLayoutEffect, useRef } from "react";
import type { Grid } from "../api/schema";

/** A table as the model saw it, scrolled to the highlighted cell. */
export function GridView({
  grid,
  highlight,
  onOpen,
}: {
  grid: Grid;
  highlight?: string;
  onOpen: (ref: string) => void;
}) {
  const frame = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it measures what these two were rendered as
  useLayoutEffect(() => {
    if (frame.current) arrange(frame.current);
  }, [grid, highlight]);

  return (
    <div className="table-frame grid" ref={frame}>
      <table>
        <thead>
          <tr>
            {[grid.rowHeading, ...grid.columns].map((heading, column) => (
              <th key={column} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {grid.rows.map(({ label, cells }, row) => (
            <tr key={row}>
              <th scope="row">{label}</th>
              {cells.map(({ text, ref }, column) => (
                <td key={column} aria-current={(ref && ref === highlight) || undefined}>
                  {ref && ref !== highlight ? (
                    <button type="button" onClick={() => onOpen(ref)}>
                      {text}
                    </button>
                  ) : (
                    text
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Sizes the columns so that a whole number of them fits: half of a figure would read as another figure. */
function arrange(frame: HTMLElement): void {
  frame.style.removeProperty("--column");
  const [labels = 0, ...columns] = [...frame.querySelectorAll<HTMLElement>("thead th")].map(
    (th) => th.offsetWidth,
  );
  const room = frame.clientWidth - labels;
  const width = room / Math.max(1, Math.floor(room / Math.max(...columns)));
  if (frame.scrollWidth > frame.clientWidth) frame.style.setProperty("--column", `${width}px`);

  // scrollIntoView would also move the panel, and hide the figure's heading.
  const cell = frame.querySelector<HTMLElement>("[aria-current=true]");
  if (cell)
    frame.scrollTo(
      cell.offsetLeft + cell.offsetWidth - frame.clientWidth,
      cell.offsetTop - frame.clientHeight / 2,
    );
}
