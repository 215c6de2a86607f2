/** A rehype plugin that wraps figures and citations, and turns markup that we do not follow into text. */

import type { Element, ElementContent, Root, RootContent, Text } from "hast";
import type { Figure } from "../api/schema";
import { isWebUrl } from "../common/links";
import { figureSpans, type Span, sourceOffsets } from "./offsets";

const REF = String.raw`[a-z]{1,2}\d{1,6}`;
const CITATION = new RegExp(String.raw` ?\[(${REF}(?:\s*[,;]\s*${REF})*)\]`);

type Range = readonly [start: number, end: number];

export function annotate({ source, figures }: { source: string; figures: readonly Figure[] }) {
  return (tree: Root) => {
    const spanAt: (Span | undefined)[] = Array(source.length);
    for (const span of figureSpans(source, figures)) spanAt.fill(span, span.start, span.end);
    const lastPieces = new Map<Span, Element>();
    let cursor = 0;

    function split(node: Text, around: Range | undefined): ElementContent[] {
      // Text next to a bare URL, and in a code block, has no position: it follows what came before.
      const range = rangeOf(node) ?? (around && node.value.trim() ? [cursor, around[1]] : undefined);
      if (!range) return [node];
      const offsets = sourceOffsets(node.value, source, range[0], range[1]);
      cursor = (offsets.at(-1) ?? cursor - 1) + 1;
      const owner = (unit: number) => spanAt[offsets[unit] ?? -1];

      const pieces: ElementContent[] = [];
      for (let from = 0, to = 1; to <= node.value.length; to++) {
        const span = owner(from);
        if (to < node.value.length && owner(to) === span) continue;
        const value = node.value.slice(from, to);
        from = to;
        if (!span) {
          pieces.push(...withCitations(value));
          continue;
        }
        const piece = element("mark", { dataFigure: span.index }, value);
        lastPieces.set(span, piece);
        pieces.push(piece);
      }
      return pieces;
    }

    function visit(node: RootContent, around: Range | undefined): ElementContent[] {
      if (node.type === "text") return split(node, around);
      const range = rangeOf(node);
      if (node.type !== "element" || isRefusedLink(node)) {
        // HTML, or "[v3](2023)": show what was written, so that nothing is hidden.
        if (!range) return [];
        return split({ type: "text", value: source.slice(...range), position: node.position }, around);
      }
      if (range) cursor = range[0];
      node.children = node.children.flatMap((child) => visit(child, range ?? around));
      if (range) cursor = range[1];
      return [node];
    }

    tree.children = tree.children.flatMap((child) => visit(child, undefined));
    // Emphasis can cut a figure in two. Its verdict is shown once, after the last piece.
    for (const piece of lastPieces.values()) piece.properties.dataLast = true;
  };
}

function withCitations(value: string): ElementContent[] {
  return value.split(CITATION).flatMap((part, position): ElementContent[] => {
    if (position % 2) return part.split(/[\s,;]+/).map((id) => element("cite", { dataRef: id }, id));
    return part ? [{ type: "text", value: part }] : [];
  });
}

function isRefusedLink(node: Element): boolean {
  return node.tagName === "a" && !isWebUrl(String(node.properties.href));
}

function rangeOf({ position }: RootContent): Range | undefined {
  const [start, end] = [position?.start.offset, position?.end.offset];
  return start === undefined || end === undefined ? undefined : [start, end];
}

function element(tagName: string, properties: Element["properties"], value: string): Element {
  return { type: "element", tagName, properties, children: [{ type: "text", value }] };
}
