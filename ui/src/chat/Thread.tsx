import { ArrowDown } from "lucide-react";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { IconButton } from "../common/IconButton";
import { t } from "../i18n";
import { TurnView } from "./TurnView";
import type { Turn } from "./turn";

const NEAR_END_PX = 48;

/** Follows the text as it grows, until the reader scrolls up or starts to use what is there. */
export function Thread({ turns, onRetry }: { turns: Turn[]; onRetry: () => void }) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);
  const [away, setAway] = useState(false);
  const last = turns.at(-1);

  const onResize = useEffectEvent(() => (follows.current ? scrollToEnd(scroller.current) : measure()));
  useEffect(() => {
    const sizes = new ResizeObserver(() => onResize());
    for (const box of [scroller.current, content.current]) if (box) sizes.observe(box);
    return () => sizes.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (!last?.id) return;
    follows.current = true;
    scrollToEnd(scroller.current);
  }, [last?.id]);

  function measure() {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    if (scrollTop < lastTop.current && !atEnd) follows.current = false;
    if (scrollTop > lastTop.current && atEnd && last?.state === "running") follows.current = true;
    lastTop.current = scrollTop;
    setAway(!atEnd && !follows.current);
  }

  return (
    <div className="thread" ref={scroller} onScroll={measure}>
      <div
        className="column"
        ref={content}
        // Opening the evidence narrows the text, which must not carry the clicked figure out of sight.
        onClickCapture={() => {
          follows.current &&= last?.state === "running";
        }}
      >
        {turns.map((turn) => (
          <TurnView key={turn.id} turn={turn} onRetry={turn === last ? onRetry : undefined} />
        ))}
      </div>
      {away && (
        <IconButton className="to-end" label={t.chat.toEnd} onClick={() => scrollToEnd(scroller.current)}>
          <ArrowDown />
        </IconButton>
      )}
    </div>
  );
}

function scrollToEnd(scroller: HTMLElement | null): void {
  scroller?.scrollTo({ top: scroller.scrollHeight });
}
