/* Holds a prediction to a run. What happened is read from the run and the plan alone. */
import { installerOf, keyOfObject, objectsOf } from "./estates/objects";
import type { Plan } from "./estates/plan";
import type { PredictedNeed, Prediction } from "./predict";
import type { Happening, Lack, Run } from "./trace";

type Need = Pick<PredictedNeed, "type" | "consumer">;

export interface Judgement {
  /** Where the controller did what the prediction rules out. */
  contradictions: string[];
  /** The needs that were predicted to race, and those among them that were lost. */
  races: number;
  lost: number;
  /** Pairs of objects whose order of apply was compared. */
  pairs: number;
}

const LACKS: readonly Lack[] = ["crd", "webhook", "namespace"];

const isSame = (a: Need, b: Need) => a.type === b.type && a.consumer === b.consumer;

/** The needs that refuse no apply, as the stand-ins have them, each with what meets it. */
function quietNeeds(plan: Plan): (Need & { met: Happening })[] {
  const objects = plan.parts.flatMap((part) => objectsOf(plan, part));
  const ofOperators = plan.apis
    .filter(({ install }) => install !== "crd-only")
    .flatMap((api) => {
      const met: Happening = `ready ${keyOfObject(installerOf(plan, api))}`;
      const served = objects.filter(({ kind }) => kind.toLowerCase() === api.name);
      return served.map((each) => ({ type: "operator" as const, consumer: keyOfObject(each), met }));
    });
  return [...ofOperators, { type: "object", consumer: "deployment/shop", met: "applied configmap/settings" }];
}

export function refusalsIn({ happenings }: Run): Need[] {
  return happenings.flatMap((happening) => {
    const [verb, consumer = ""] = happening.split(" ");
    return LACKS.filter((lack) => verb === `no-${lack}`).map((type) => ({ type, consumer }));
  });
}

function orderFaults({ order }: Prediction, run: Run): { pairs: number; faults: string[] } {
  const refused = new Set(refusalsIn(run).map(({ consumer }) => consumer));
  const faults: string[] = [];
  let pairs = 0;
  for (const unit of order) {
    const places = unit.map((place) => ({ ...place, at: run.happenings.indexOf(`applied ${place.key}`) }));
    for (const later of places.filter(({ at }) => at >= 0))
      for (const earlier of places) {
        // Argo CD goes on with the rest of a step after a refusal.
        const isRanked = earlier.step === later.step && earlier.rank < later.rank && !refused.has(earlier.key);
        if (earlier.step >= later.step && !isRanked) continue;
        pairs++;
        if (earlier.at < 0 || earlier.at > later.at) faults.push(`${later.key} was applied before ${earlier.key}`);
      }
  }
  return { pairs, faults };
}

function outcomeFault({ verdict }: Prediction, { converged, happenings }: Run): string[] {
  if (happenings.every((each) => each.startsWith("gave-up "))) return ["the controller tried nothing"];
  if (verdict === "deadlock") return converged ? ["a deadlock converged"] : [];
  const ranOutOfRetries = verdict !== "guaranteed" && happenings.some((each) => each.startsWith("gave-up "));
  return converged || ranOutOfRetries ? [] : ["it is stuck, and no deadlock was predicted"];
}

export function judge(plan: Plan, prediction: Prediction, run: Run): Judgement {
  const comesBefore = (first: Happening, second: Happening) => {
    const [a, b] = [run.happenings.indexOf(first), run.happenings.indexOf(second)];
    return a >= 0 && (b < 0 || a < b);
  };
  const quiet = quietNeeds(plan);
  const broken = [...refusalsIn(run), ...quiet.filter(({ consumer, met }) => comesBefore(`applied ${consumer}`, met))];
  const triedEarly = quiet.filter(({ consumer, met }) =>
    LACKS.some((lack) => comesBefore(`no-${lack} ${consumer}`, met)),
  );
  // A need that Wavegate does not see at all counts as one that it guarantees.
  const unforeseen = broken.filter(
    (need) => !prediction.needs.some((each) => isSame(each, need) && each.verdict !== "guaranteed"),
  );
  const races = prediction.needs.filter(({ verdict }) => verdict === "race");
  const { pairs, faults } = orderFaults(prediction, run);
  return {
    contradictions: [
      ...unforeseen.map(({ consumer, type }) => `${consumer} went ahead of its guaranteed ${type}`),
      ...outcomeFault(prediction, run),
      ...faults,
    ],
    races: races.length,
    lost: races.filter((race) => [...broken, ...triedEarly].some((need) => isSame(need, race))).length,
    pairs,
  };
}
