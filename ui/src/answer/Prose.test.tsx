import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Figure } from "../api/schema";
import { Prose } from "./Prose";

/** «…» encloses a figure. Its offsets are counted in code points, as the checker counts them. */
function render(written: string): string {
  const figures: Figure[] = [];
  let text = "";
  written.split(/[«»]/).forEach((part, position) => {
    const start = [...text].length;
    if (position % 2)
      figures.push({ text: part, start, end: start + [...part].length, verdict: "supported" });
    text += part;
  });
  return renderToStaticMarkup(<Prose text={text} figures={figures} outcomeId="o" />);
}

function marked(written: string): string[] {
  return [...render(written).matchAll(/class="figure-text">(.*?)<\/span>/g)].map((match) => match[1] ?? "");
}

test.each([
  ["emoji before it", "📈📉 𠮷 매출은 «258.9조 원»입니다", ["258.9조 원"]],
  ["a table", "| a | b |\n|---|--:|\n| 5% \\| x | «14.2%» |", ["14.2%"]],
  ["entities and escapes", "R&amp;D &#x1F4C8; \\*a\\* AT&T; &lt; «\\$5.2B» end", ["$5.2B"]],
  ["a quoted, nested list", "> - one\n>   two «12%» and\n>   - «3배»", ["12%", "3배"]],
  ["emphasis through it", "**«258.9**조 원»", ["258.9", "조 원"]],
  ["a bare address before it", "5 at www.example.com/5, me@example.com: «5%»", ["5%"]],
  ["code", "`` `«7%» `` and\n\n```py\npy = «8%»\n```", ["7%", "8%"]],
  ["Windows line ends", "a  \r\nb\r\n   «9%»\r\n\r\n# «1%»", ["9%", "1%"]],
  ["HTML around it", "<div>\n«4%»\n</div>", ["4%"]],
  ["a citation that reads as a link", "[v3](«14.2%»)", ["14.2%"]],
  ["a footnote", "«1%»[^a] «2%»\n\n[^a]: «3%»\n\n«4%»", ["1%", "2%", "4%", "3%"]],
])("a figure is marked with %s", (_, written, expected) => {
  expect(marked(written)).toEqual(expected);
});

test("of equal texts, only the one at the figure's position is marked", () => {
  expect(render("5%, «5%», 5%")).toMatch(/<p>5%, <button.*<\/button>, 5%<\/p>/);
});

test("citations become chips, and other brackets stay text", () => {
  const html = render("a [v3, t12] b [see note] [2023]");
  expect([...html.matchAll(/class="citation".*?>(\w+)</g)].map((match) => match[1])).toEqual(["v3", "t12"]);
  expect(html).toContain("b [see note] [2023]");
});

test("Korean ranges and bold text before a particle are read as their writer meant", () => {
  const html = render("2021~2023년과 3~4분기, **14.2%**로");
  expect(html).toContain("2021~2023년과 3~4분기, <strong>14.2%</strong>로");
});

test("HTML, images and links that are not http stay inert", () => {
  const html = render(
    "<mark>a</mark> ![b](https://example.com/b.png) [c](javascript:c) [d](/api) [e](https://example.com)",
  );
  expect(html).toContain("&lt;mark&gt;a&lt;/mark&gt;");
  expect(html).toContain("[c](javascript:c) [d](/api)");
  expect(html.match(/(href|src)="[^"]*"/g)).toEqual(['href="https://example.com"']);
});
