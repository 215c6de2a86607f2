/** Finding where a piece of rendered text came from in the Markdown source. */

import type { Figure } from "../api/schema";

export interface Span {
  index: number;
  start: number;
  end: number;
}

/** Python counts code points and JavaScript counts UTF-16 units; they part at the first emoji. */
export function figureSpans(source: string, figures: readonly Figure[]): Span[] {
  const units = [0];
  let length = 0;
  for (const character of source) {
    length += character.length;
    units.push(length);
  }
  return figures
    .map((figure, index) => ({ index, start: units[figure.start] ?? 0, end: units[figure.end] ?? 0 }))
    .filter((span) => span.start < span.end);
}

const ENTITY = /&#?\w{1,32};/y;

/**
 * The source offset of each unit of `text`, which was parsed from `source` between `start` and `end`.
 * Parsing only drops characters (escapes, quote marks, indentation) and decodes entities.
 */
export function sourceOffsets(text: string, source: string, start: number, end: number): number[] {
  const offsets: number[] = [];
  let at = start;
  while (offsets.length < text.length && at < end) {
    ENTITY.lastIndex = at;
    const entity = ENTITY.exec(source)?.[0];
    const next = text[offsets.length];
    if (entity && !text.startsWith(entity, offsets.length)) {
      const width = (text.codePointAt(offsets.length) ?? 0) > 0xffff ? 2 : 1;
      offsets.push(...Array<number>(width).fill(at));
      at += entity.length;
      continue;
    }
    // A line end inside inline code becomes a space.
    if (source[at] === next || (next === " " && source[at] === "\n")) offsets.push(at);
    at += 1;
  }
  return offsets;
}
