import { xmlText } from "@/lib/base/escape";
import { gateMark, SHAPES, type Mark, type Tone } from "@/lib/view/marks";
import { linkScene } from "./choose-links";
import { factsOf } from "./choose-plan";
import { LINK_STYLES, type Graph } from "./graph";
import { layoutGrid } from "./layout-grid";
import { linkPaths } from "./link-paths";
import type { Card, Column, Lane, Link, PlacedGate } from "./scene";
import { keyOf, SAMPLE, type KeyEntry } from "./scene-key";

/** The light theme of app/tokens.css, which a saved file cannot refer to. */
const INK = "#171c26";
const MUTED = "#566073";
const LINE = "#c8ceda";
const COLOURS: Record<Tone, string> = {
  bad: "#c0202c",
  warn: "#8f5400",
  busy: "#1a5cc8",
  unknown: "#6a4fb3",
  idle: MUTED,
  ok: "#0d703c",
};
const ROOM = { width: 2_400, height: 900 };
/** Nobody can point at a card in a file, so it bears more arrows than a page. */
const CALM_LINKS = 120;
const LEAST_WIDTH = 760;
const EDGE = 16;
const LINE_HEIGHT = 20;
const KEY_ENTRY_WIDTH = 370;

function text(words: string, x: number, y: number, size: number, fill: string, bold = false): string {
  return `<text x="${x}" y="${y}" font-size="${size}" fill="${fill}"${bold ? ' font-weight="600"' : ""}>${xmlText(words)}</text>`;
}

/** An SVG viewer breaks no lines. */
function wrap(sentence: string, width: number): string[] {
  return sentence.match(new RegExp(`\\S.{0,${Math.floor(width / 7)}}(?=\\s|$)|\\S+`, "g")) ?? [];
}

function shapeSvg({ shape, tone }: Mark, x: number, y: number): string {
  const paths: { fill?: string; stroke?: string } = SHAPES[shape];
  const colour = COLOURS[tone];
  const solid = paths.fill ? `<path d="${paths.fill}" fill="${colour}"/>` : "";
  const outline = paths.stroke ? `<path d="${paths.stroke}" fill="none" stroke="${colour}" stroke-width="2"/>` : "";
  return `<g transform="translate(${x} ${y - 10}) scale(.72)" stroke-linecap="round">${solid}${outline}</g>`;
}

const markSvg = (mark: Mark, x: number, y: number) =>
  shapeSvg(mark, x, y) + text(mark.word, x + 16, y, 11.5, COLOURS[mark.tone]);

function laneSvg({ y, height, title }: Lane, width: number): string {
  return `<rect x="4" y="${y}" width="${width - 8}" height="${height}" rx="10" fill="#f4f5f8"/>${text(title, EDGE, y + 16, 11, MUTED, true)}`;
}

function gateSvg({ gate, label: { x, y }, line: [, end] }: PlacedGate): string {
  const mark = gateMark(gate);
  const stroke = `stroke="${COLOURS[mark.tone]}"`;
  return [
    `<g><title>${xmlText(gate.why)}</title>`,
    `<path d="M${x} ${y}V${end.y}" ${stroke} stroke-width="3" opacity=".35"${mark.tone === "ok" ? "" : ' stroke-dasharray="14 10"'}/>`,
    `<rect x="${x - 34}" y="${y - 10}" width="68" height="20" rx="10" fill="#fff" ${stroke}/>`,
    `${markSvg(mark, x - 27, y + 4)}</g>`,
  ].join("");
}

function columnSvg({ x, width, height, title, name, mark, note, ranAhead }: Column): string {
  const glow = `<rect x="${x - 10}" width="${width + 20}" height="${height}" rx="12" fill="${COLOURS.bad}" opacity=".07"/>`;
  const state = mark
    ? markSvg({ ...mark, word: note ? `${mark.word} · ${note}` : mark.word }, x, 36)
    : text(note, x, 36, 11.5, MUTED);
  return (ranAhead ? glow : "") + text(name ? `${title} · ${name}` : title, x, 19, 14, INK, true) + state;
}

function linkSvg(link: Link): string {
  const { tone, dashes } = LINK_STYLES[link.kind];
  const { line, head, width, isSolid } = linkPaths(link);
  const colour = tone === "idle" ? "#8791a3" : COLOURS[tone];
  const title = link.label && `<title>${xmlText(link.label)}</title>`;
  return `<g stroke="${colour}" stroke-width="${width}" fill="none">${title}<path d="${line}" stroke-dasharray="${dashes}"/><path d="${head}"${isSolid ? ` fill="${colour}" stroke-width="1"` : ""}/></g>`;
}

function cardSvg(card: Card): string {
  const { x, y, width, height, name, mark, cause, inferred, disproved, aside } = card;
  const stroke = mark.tone === "bad" || mark.tone === "warn" ? COLOURS[mark.tone] : LINE;
  const outline = `stroke="${stroke}" stroke-width="${cause ? 2.5 : 1}"${inferred ? ' stroke-dasharray="4 3"' : ""}`;
  const belief = disproved ? `<tspan text-decoration="line-through">${xmlText(disproved)}</tspan> ` : "";
  const state = `${belief}<tspan fill="${COLOURS[mark.tone]}">${xmlText(mark.word)}</tspan>`;
  return [
    `<g${aside ? ' opacity=".55"' : ""}>`,
    `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="8" fill="#fff" ${outline}/>`,
    text(name, x + 10, y + 18, 13, INK, true),
    shapeSvg(mark, x + 10, y + 34),
    `<text x="${x + 25}" y="${y + 34}" font-size="11" fill="${MUTED}">${state} · ${xmlText(factsOf(card))}</text>`,
    "</g>",
  ].join("");
}

function entrySvg(entry: KeyEntry, x: number, y: number): string {
  if (entry.mark) return markSvg(entry.mark, x, y) + text(entry.meaning, x + 62, y, 11.5, MUTED);
  if (!entry.link) return text(entry.meaning, x, y, 11.5, MUTED);
  return `<g transform="translate(${x} ${y - 10})">${linkSvg(entry.link)}</g>${text(entry.meaning, x + SAMPLE.width + 8, y, 11.5, MUTED)}`;
}

export interface Caption {
  title: string;
  /** Sentences under the title: the answer, and the revisions. */
  lines: string[];
}

/** A picture that stands alone: nothing folded or cut, a key, and no script, style sheet or font from elsewhere. */
export function graphSvg(graph: Graph, { title, lines }: Caption, allNeeds = false): string {
  const scene = linkScene({ ...graph, calmLinks: CALM_LINKS }, layoutGrid(graph, { room: ROOM, open: "all" }), {
    allNeeds,
  });
  const width = Math.max(scene.width, LEAST_WIDTH, title.length * 10);
  const caption = lines.flatMap((line) => wrap(line, width - 2 * EDGE));
  const top = 44 + caption.length * LINE_HEIGHT;
  const key = keyOf(scene, { hasWholeNames: true });
  const perRow = Math.floor((width - EDGE) / KEY_ENTRY_WIDTH);
  const keyTop = top + scene.height + 26;
  const height = keyTop + (Math.ceil(key.length / perRow) + 1) * LINE_HEIGHT;
  const undrawn = !allNeeds && scene.hiddenLinks > 0 ? ` Needs that are not drawn: ${scene.hiddenLinks}.` : "";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Inter, Helvetica, Arial, sans-serif" role="img">`,
    `<title>${xmlText(title)}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    text(title, EDGE, 28, 16, INK, true),
    ...caption.map((line, index) => text(line, EDGE, 48 + index * LINE_HEIGHT, 12.5, MUTED)),
    `<g transform="translate(0 ${top})">`,
    ...scene.lanes.map((lane) => laneSvg(lane, width)),
    ...scene.columns.map(columnSvg),
    ...scene.gates.map(gateSvg),
    ...scene.links.map(linkSvg),
    ...scene.cards.map(cardSvg),
    "</g>",
    text(`Key: left comes first. An arrow points at the card that waits.${undrawn}`, EDGE, keyTop, 11.5, INK, true),
    ...key.map((entry, index) =>
      entrySvg(
        entry,
        EDGE + (index % perRow) * KEY_ENTRY_WIDTH,
        keyTop + (Math.floor(index / perRow) + 1) * LINE_HEIGHT,
      ),
    ),
    "</svg>\n",
  ].join("\n");
}
