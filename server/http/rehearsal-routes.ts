import type { Report } from "@/lib/model/report";
import type { Playback } from "@/lib/features/rehearsal/playback";
import type { Script } from "@/lib/features/rehearsal/script";
import { hasSameStructure } from "@/lib/analysis/structure/same-structure";
import type { Engine } from "@/server/engine/engine";
import { type Call, found, Refusal, type Route } from "./route";

/** Each holds a whole simulated estate. */
const MOST_KEPT = 3;
const QUESTION = ["slow?", "finding?", "root?"];

interface Kept {
  script: Script;
  /** By question, oldest first. */
  playbacks: Map<string, Playback>;
}

/** Only the root that was last asked for is kept. */
const kept = new WeakMap<Engine, Kept>();

async function playbackFor({ engine, optional }: Call): Promise<Playback> {
  const [{ scriptOf }, { rehearse }, { Playback }, { BadRequest, parseWhatIf }] = await Promise.all([
    import("@/lib/features/rehearsal/script"),
    import("@/lib/features/rehearsal/rehearse"),
    import("@/lib/features/rehearsal/playback"),
    import("@/lib/features/rehearsal/what-if"),
  ]);
  const { estate, report } = engine.latest(optional("root"));
  const finding = optional("finding");
  const slow = optional("slow");
  let known = kept.get(engine);
  // A finding about now can be younger than the structure.
  const hasIt = ({ findings }: Report) => findings.some(({ id }) => id === finding);
  if (!known || !hasSameStructure(known.script.estate, estate) || (hasIt(report) && !hasIt(known.script.report)))
    kept.set(engine, (known = { script: scriptOf(estate), playbacks: new Map() }));
  const { script, playbacks } = known;
  const key = JSON.stringify([finding, slow]);
  try {
    const playback =
      playbacks.get(key) ?? new Playback(rehearse(script, { finding, whatIfs: slow?.split(",").map(parseWhatIf) }));
    playbacks.set(key, playback);
    for (const old of [...playbacks.keys()].slice(0, -MOST_KEPT)) playbacks.delete(old);
    return playback;
  } catch (error) {
    throw error instanceof BadRequest ? new Refusal(400, error.message) : error;
  }
}

function elapsedIn({ optional }: Call): number | undefined {
  const text = optional("elapsed");
  if (text !== undefined && !/^\d{1,12}$/.test(text))
    throw new Refusal(400, "elapsed must be a number of milliseconds.");
  return text === undefined ? undefined : Number(text);
}

export const REHEARSAL_ROUTES: Route[] = [
  {
    path: "/api/v1/rehearsal",
    audience: "unlimited",
    summary: "A simulated rebuild from nothing. `slow` is like `cert-manager=10m,keda=never`; `finding` plays a race.",
    parameters: QUESTION,
    body: "RehearsalView",
    answer: async (call) => (await playbackFor(call)).rehearsal.view,
  },
  {
    path: "/api/v1/rehearsal/unit",
    audience: "unlimited",
    summary: "One unit of that simulation, `elapsed` milliseconds after its start, or at its end.",
    parameters: ["id", "elapsed?", ...QUESTION],
    body: "RehearsedUnitView",
    answer: async (call) => found((await playbackFor(call)).unitAt(call.required("id"), elapsedIn(call)), "unit"),
  },
];
