import { xmlText } from "@/lib/base/escape";
import { linkPaths } from "./link-paths";
import { gateMark, SHAPES, type Mark, type Tone } from "@/lib/view/marks";
import { gateX, GRID, LINE_DASHES, type Card, type Column, type Lane, type RoutedLink, type Scene } from "./scene";

/** The light theme of app/tokens.css, which a saved file cannot refer to. */
const INK = "#171c26";
const MUTED = "#566073";
const LINE = "#d5dae3";
const COLOURS: Record<Tone, string> = {
  bad: "#c0202c",
  warn: "#8f5400",
  busy: "#1a5cc8",
  unknown: "#6a4fb3",
  idle: MUTED,
  ok: "#0d703c",
};
const TITLE_HEIGHT = 44;
const FOOT_HEIGHT = 30;

/** Cuts the text to the room that it has, since an SVG viewer will not. */
function label(text: string, x: number, y: number, room: number, size: number, fill: string, bold = false): string {
  const letters = [...text];
  const most = Math.floor(room / (size * (bold ? 0.6 : 0.55)));
  const fitted = letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
  const weight = bold ? ' font-weight="600"' : "";
  return `<text x="${x}" y="${y}" font-size="${size}" fill="${fill}"${weight}>${xmlText(fitted)}</text>`;
}

function markSvg({ shape, tone, word }: Mark, x: number, y: number, room: number): string {
  const paths: { fill?: string; stroke?: string } = SHAPES[shape];
  const colour = COLOURS[tone];
  const solid = paths.fill ? `<path d="${paths.fill}" fill="${colour}"/>` : "";
  const outline = paths.stroke ? `<path d="${paths.stroke}" fill="none" stroke="${colour}" stroke-width="2"/>` : "";
  const icon = `<g transform="translate(${x} ${y - 10}) scale(.72)" stroke-linecap="round">${solid}${outline}</g>`;
  return icon + label(word, x + 16, y, room - 16, 11.5, colour);
}

function laneSvg({ y, height, title }: Lane, width: number): string {
  const name = `<text transform="translate(28 ${y + height / 2}) rotate(-90)" text-anchor="middle" font-size="11" fill="${MUTED}">${xmlText(title)}</text>`;
  return `<rect x="8" y="${y}" width="${width - 16}" height="${height}" rx="10" fill="#f5f6f9"/>${name}`;
}

function gateSvg(column: Column, height: number): string {
  if (!column.gate) return "";
  const mark = gateMark(column.gate);
  const x = gateX(column);
  const stroke = `stroke="${COLOURS[mark.tone]}"${mark.tone === "ok" ? "" : ' stroke-dasharray="6 5"'}`;
  return `<path d="M${x} ${GRID.header}V${height}" ${stroke}/><rect x="${x - GRID.gateLabel / 2}" y="${GRID.header - 11}" width="${GRID.gateLabel}" height="22" rx="11" fill="#fff" stroke="${COLOURS[mark.tone]}"/>${markSvg(mark, x - 27, GRID.header + 4, 62)}`;
}

function columnSvg(column: Column, height: number): string {
  const { x, width, title, name, mark, note } = column;
  const glow = `<rect x="${x - 14}" y="4" width="${width + 28}" height="${height - 4}" rx="12" fill="${COLOURS.bad}" opacity=".07"/>`;
  const state = mark
    ? markSvg({ ...mark, word: note ? `${mark.word} · ${note}` : mark.word }, x, 42, width)
    : label(note, x, 42, width, 11.5, MUTED);
  const heading = label(name ? `${title} · ${name}` : title, x, 24, width, 14, INK, true);
  return (column.ranAhead ? glow : "") + heading + state + gateSvg(column, height);
}

function linkSvg(link: RoutedLink): string {
  const { tone, line: style } = link;
  const { line, head } = linkPaths(link);
  const colour = tone === "idle" ? "#8791a3" : COLOURS[tone];
  return `<path d="${line}" fill="none" stroke="${colour}" stroke-width="1.5" stroke-dasharray="${LINE_DASHES[style]}"/><path d="${head}" fill="${colour}"/>`;
}

function cardSvg({ x, y, eyebrow, title, mark, cause, inferred, disproved }: Card): string {
  const room = GRID.cardWidth - 22;
  const stroke = mark.tone === "bad" || mark.tone === "warn" ? COLOURS[mark.tone] : LINE;
  const outline = `stroke="${stroke}" stroke-width="${cause ? 2.5 : 1}"${inferred ? ' stroke-dasharray="4 3"' : ""}`;
  return [
    `<g><title>${xmlText(`${eyebrow} ${title}: ${mark.word}`)}</title>`,
    `<rect x="${x}" y="${y}" width="${GRID.cardWidth}" height="${GRID.cardHeight}" rx="9" fill="#fff" ${outline}/>`,
    label(eyebrow, x + 11, y + 18, room, 11, MUTED),
    label(title, x + 11, y + 36, room, 13, INK, true),
    markSvg(disproved ? { ...mark, word: `${disproved}, but ${mark.word}` } : mark, x + 11, y + 55, room + 10),
    "</g>",
  ].join("");
}

/** A picture that stands alone: no script, style sheet or font from elsewhere. */
export function sceneSvg(scene: Scene, title: string): string {
  const width = Math.max(scene.width, 720);
  const height = scene.height + TITLE_HEIGHT + FOOT_HEIGHT;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Inter, Helvetica, Arial, sans-serif" role="img">`,
    `<title>${xmlText(title)}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    label(title, 16, 28, width - 32, 14, INK, true),
    `<g transform="translate(0 ${TITLE_HEIGHT})">`,
    ...scene.lanes.map((lane) => laneSvg(lane, width)),
    ...scene.columns.map((column) => columnSvg(column, scene.height)),
    ...scene.links.map(linkSvg),
    ...scene.cards.map(cardSvg),
    "</g>",
    label(scene.folded.join(" · "), 16, height - 10, width - 32, 11, MUTED),
    "</svg>\n",
  ].join("\n");
}
