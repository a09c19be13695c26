import type { Gate, Verdict } from "@/lib/model/report";
import type { Mark, Tone } from "@/lib/view/marks";

/** The word that tells a name from its neighbours. It is counted from the end, which a short name shares. */
export interface TellingWord {
  length: number;
  lettersAfter: number;
}

/** A resource or a unit, as a picture tells it. */
export interface Item {
  id: string;
  column: string;
  lane: string;
  kind: string;
  name: string;
  /** For a small card. */
  short?: string;
  telling?: TellingWord;
  mark: Mark;
  /** Items of one pile and state may share a card. The key never depends on health. */
  pile?: string;
  /** Goes after the kind: "hook". */
  remark?: string;
  /** One more line, where there is room. */
  note?: string;
  /** What the controller believes, when that is wrong. */
  disproved?: string;
  /** It is the root of the trouble. */
  cause?: boolean;
  /** No manifest holds it. */
  inferred?: boolean;
  /** The unit that it opens. */
  opens?: string;
  /** It is no part of the chain in focus. */
  aside?: boolean;
}

export interface LinkStyle {
  tone: Tone;
  dashes: string;
  /** The author wrote it. It is drawn thick, with a solid head. */
  authored?: boolean;
  meaning: string;
}

const [SOLID, DASHED, DOTTED] = ["none", "6 4", "1.5 4"];

/** Worst first, within the authored order and within needs. */
const STYLES = {
  circle: { tone: "bad", dashes: SOLID, authored: true, meaning: "has it in dependsOn, in a circle" },
  "does-not-wait": {
    tone: "warn",
    dashes: "8 5",
    authored: true,
    meaning: "has it in dependsOn, but does not really wait",
  },
  "may-wait": { tone: "unknown", dashes: "2 5", authored: true, meaning: "has it in dependsOn, and may not wait" },
  waits: { tone: "ok", dashes: SOLID, authored: true, meaning: "has it in dependsOn, and waits" },
  broken: { tone: "bad", dashes: SOLID, meaning: "needs it, and fails without it" },
  held: { tone: "warn", dashes: SOLID, meaning: "needs it, and is held up" },
  harmful: { tone: "warn", dashes: DASHED, meaning: "needs it, and can fail by starting first" },
  race: { tone: "idle", dashes: DASHED, meaning: "needs it, in no sure order" },
  unsure: { tone: "unknown", dashes: DOTTED, meaning: "needs it, order unknown" },
  safe: { tone: "idle", dashes: SOLID, meaning: "needs it, and comes after it" },
  makes: { tone: "idle", dashes: DOTTED, meaning: "is made by it" },
  moved: { tone: "busy", dashes: DOTTED, meaning: "has moved from there" },
} satisfies Record<string, LinkStyle>;

export type LinkKind = keyof typeof STYLES;

export const LINK_STYLES: Record<LinkKind, LinkStyle> = STYLES;
export const LINK_KINDS = Object.keys(STYLES) as LinkKind[];

export const AUTHORED_KINDS: Record<Gate["verdict"], LinkKind> = {
  holds: "waits",
  leaks: "does-not-wait",
  unknown: "may-wait",
};

export const NEED_KINDS: Record<Verdict, LinkKind> = {
  deadlock: "broken",
  race: "race",
  unknown: "unsure",
  guaranteed: "safe",
};

/** An arrow from what must come first to what waits for it. */
export interface Edge {
  from: string;
  to: string;
  kind: LinkKind;
  label: string;
  /** It says little, and is drawn only on request. */
  quiet?: boolean;
}

export const isAuthored = ({ kind }: Pick<Edge, "kind">) => LINK_STYLES[kind].authored === true;

/** The lane of a picture that is not divided by role. */
export const ONE_LANE = { id: "all", title: "" };

export interface Heading {
  id: string;
  title: string;
  /** The team's name for it. */
  name?: string;
  mark?: Mark;
  note: string;
  /** The wave went before what it needs was ready. */
  ranAhead?: boolean;
  /** The id of the wave that `gate` follows. */
  gateAfter?: string;
  gate?: Gate<string>;
  /** It may share a column with its like, when the waves do not fit. */
  quiet?: boolean;
  /** It stands for several waves, and opens. */
  isFold?: boolean;
}

/** What a picture shows, before any position is decided. */
export interface Graph {
  columns: Heading[];
  lanes: { id: string; title: string }[];
  items: Item[];
  edges: Edge[];
  /** How many needs that are not broken it can bear unasked. */
  calmLinks: number;
}
