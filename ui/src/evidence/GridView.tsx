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
  useLayoutEffect(() => {
    const box = frame.current;
    const cell = highlight && box?.querySelector<HTMLElement>("[aria-current=true]");
    // scrollIntoView would also move the panel, and hide the figure's heading.
    if (box && cell) {
      box.scrollTo(
        cell.offsetLeft + cell.offsetWidth - box.clientWidth,
        cell.offsetTop - box.clientHeight / 2,
      );
    }
  }, [highlight]);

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
              <th scope="row" title={label}>
                {label}
              </th>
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
