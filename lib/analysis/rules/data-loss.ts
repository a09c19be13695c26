import { groupBy } from "@/lib/base/collections";
import { CONTROLLERS } from "@/lib/controllers/controllers";
import type { Severity } from "@/lib/model/finding";
import type { SettingChange } from "@/lib/model/fix";
import { KIND } from "@/lib/model/kinds";
import { say, type Message } from "@/lib/model/message";
import { clusterOf, kindKey, refKey, type Ref } from "@/lib/model/ref";
import { worstFirst } from "@/lib/model/severity";
import {
  chainOf,
  isDeparture,
  reservationOf,
  turnsOnRace,
  type Change,
  type Removal,
  type Sweep,
} from "../change/change";
import { lossesOf, successorOf, type Loss } from "../change/losses";
import { isOpaque } from "../order/unread-units";
import { capitalised } from "../wording/phrases";
import { actPhrase, chainSentences, originOf, refsPhrase, removedPhrase, unitOf } from "../wording/removal-phrases";
import type { FindingDraft } from "./shared/finding-draft";
import type { Rule } from "./shared/rule";

function severityOf({ removal, isWanted, isRetained }: Loss, { when }: Change): Severity {
  // Losing its data is what a teardown is for.
  if (when === "teardown") return "note";
  const { heldBy, doubt } = reservationOf(removal);
  if (heldBy || isRetained) return isWanted ? "warning" : "note";
  return isWanted && !doubt ? "error" : "warning";
}

/** The protection goes on what moves to another unit, else on the last thing that a controller deletes: Kubernetes honours none. */
const protectable = (removal: Removal) =>
  chainOf(removal).find(({ triggers: [{ isRace }] }) => isRace) ??
  chainOf(removal).findLast(({ triggers: [{ sweep }] }) => sweep.by !== "holder") ??
  removal;

function adviceFor(removal: Removal, others: readonly Loss[]): Message | undefined {
  const link = protectable(removal);
  const more = new Set(others.map((loss) => protectable(loss.removal)).filter((other) => other !== link));
  const { by } = link.triggers[0].sweep;
  if (typeof by === "string") return undefined;
  if (!isDeparture(by))
    return say`Drop ${by.replacedBy ?? "the replacement"}, or copy the data to an object of another name first.`;
  const steps = CONTROLLERS[by.unit.controller].lifecycle.keepAdvice(by, removedPhrase(link));
  const [next, ...rest] = [...more].map(({ ref }) => ref);
  const inVain =
    link === removal || removal.triggers[0].sweep.by !== "holder"
      ? ""
      : say` No mark on ${removal.ref} itself protects it from that.`;
  return say`${steps}${inVain}${next ? say` A mark on one object spares no other: protect ${refsPhrase([next, ...rest])} too.` : ""}`;
}

/** Any other protection must have synced before this change, so no patch to it can bring one. */
function settingsFor({ by }: Sweep): SettingChange[] {
  if (!isDeparture(by) || by.cause !== "reinstall" || !by.next) return [];
  return CONTROLLERS[by.unit.controller].lifecycle.mend({ reason: "reinstall", unit: by.unit, next: by.next });
}

function detailOf({ removal, data, isWanted, isRetained }: Loss, change: Change): Message {
  const { heldBy, doubt } = reservationOf(removal);
  const heir = removal.wanted?.unit;
  const isRace = heir && heir.id !== removal.resource?.unit.id && removal.triggers[0].sweep.by !== "holder";
  const successor = data && !removal.wanted ? successorOf(removal, change)?.ref : undefined;
  const sentences = [
    data && !isRetained && say`${removal.ref} takes ${data} with it.`,
    isRetained && say`Its volume is retained, but must be bound again by hand.`,
    !data &&
      kindKey(removal.ref) === KIND.namespace &&
      say`Everything in a Namespace goes with it, also what Git does not know.`,
    isRace && say`Nothing makes ${heir.ref} take it over first.`,
    isWanted && removal.wanted && say`What is applied afterwards is a new, empty object.`,
    successor &&
      say`${successor}${successor.namespace === removal.ref.namespace ? "" : ` in ${successor.namespace}`} is new and starts empty: keep the old name and namespace, or copy the data over.`,
    isWanted && !removal.wanted && say`A workload of the new revision still mounts it.`,
    heldBy && say`The deletion waits for a person: ${heldBy}.`,
    doubt && capitalised(say`${doubt}.`),
  ].filter((sentence) => typeof sentence === "object");
  return sentences.flatMap((sentence, index) => (index > 0 ? say` ${sentence}` : sentence));
}

function draftOf(losses: [Loss, ...Loss[]], change: Change): FindingDraft {
  const rated = losses.map((loss) => ({ ...loss, severity: severityOf(loss, change) }));
  const [lead = { ...losses[0], severity: "note" as const }, ...others] = rated.sort(
    (a, b) => worstFirst(a, b) || Number(!a.data) - Number(!b.data),
  );
  const { removal, severity, isWanted } = lead;
  const { doubt } = reservationOf(removal);
  const subjects: [Ref, ...Ref[]] = [removal.ref, ...others.map((loss) => loss.removal.ref)];
  const lost = isWanted
    ? refsPhrase([removal.ref, ...others.filter((one) => one.isWanted).map((one) => one.removal.ref)])
    : refsPhrase(subjects);
  const detail = detailOf(lead, change);
  return {
    ...originOf(removal.triggers[0].sweep, removal),
    unit: unitOf(removal),
    when: change.when,
    severity,
    uncertain: doubt !== undefined,
    subjects,
    message: say`${actPhrase(change)} ${doubt || turnsOnRace(removal) ? "may delete" : "deletes"} ${lost}${isWanted ? ", which the new revision still wants" : ""}.`,
    detail: detail.length > 0 ? detail : undefined,
    path: chainSentences(removal, change),
    settings: settingsFor(chainOf(removal)[0].triggers[0].sweep),
    advice: change.when === "change" ? adviceFor(removal, others) : undefined,
  };
}

/** A deletion that reaches into what was not read is never passed in silence. */
function unreadDrafts(change: Change): FindingDraft[] {
  const { when, unreadSweeps, removals, after, live } = change;
  const ofUnits = unreadSweeps.map((sweep): FindingDraft => {
    const { unit, cause, renamed } = sweep.by;
    const why = change.changed.find(({ old }) => old === unit)?.reinstall?.why;
    return {
      ...originOf(sweep),
      when,
      severity: when === "teardown" ? "note" : "warning",
      reason: "unread",
      unit,
      identity: unit.id,
      uncertain: true,
      subjects: [unit.ref],
      message: say`${actPhrase(change)} ${cause === "reinstall" ? "uninstalls" : renamed ? "may prune" : "deletes"} all that ${unit.ref} holds, which was not read and may hold data.`,
      detail: why
        ? say`It is uninstalled and installed anew, because ${why}.`
        : renamed
          ? say`Its objects are likely to be made anew, because ${renamed}.`
          : undefined,
      settings: settingsFor(sweep),
      path: sweep.from && chainSentences(sweep.from, change),
      advice: say`Let Wavegate read its source, or the cluster with --context. ${CONTROLLERS[unit.controller].lifecycle.keepAdvice(sweep.by, say`what holds data`)}`,
    };
  });
  const crds = [...removals.values()].filter(({ ref, resource }) => kindKey(ref) === KIND.crd && !resource?.inferred);
  const unseen = crds.filter(
    ({ ref }) =>
      !live.isConnected(clusterOf(ref)) &&
      after.units.some((unit) => unit.cluster === clusterOf(ref) && isOpaque(unit)),
  );
  const ofCrds = [...groupBy(unseen, (crd) => chainOf(crd)[0].triggers[0].sweep).values()].map(
    ([first, ...others]): FindingDraft => ({
      ...originOf(first.triggers[0].sweep, first),
      when,
      severity: "note",
      reason: "unread-objects",
      unit: unitOf(first),
      uncertain: true,
      subjects: [first, ...others].map(({ ref }) => ref),
      message: say`This change deletes ${refsPhrase([first.ref, ...others.map(({ ref }) => ref)])}, and a unit that was not read may hold objects of that kind.`,
      path: chainSentences(first, change),
      advice: say`Let Wavegate read every source, or the cluster with --context.`,
    }),
  );
  return [...ofUnits, ...ofCrds];
}

function judgeChange(change: Change): FindingDraft[] {
  const byOrigin = groupBy(lossesOf(change), ({ removal }) => {
    const { cause } = originOf(removal.triggers[0].sweep, removal);
    return cause && refKey(cause);
  });
  return [...[...byOrigin.values()].map((losses) => draftOf(losses, change)), ...unreadDrafts(change)];
}

export const dataLoss: Rule = {
  id: "data-loss",
  traits: {
    title: "A prune or a cascade deletes data, or something that holds other objects.",
    harm: { comesOf: "deletion", error: "data is lost", warning: "data at risk", isToData: true },
    cardWords: { cause: "takes data with it", subject: "is deleted" },
    fixes: ["setting"],
    sharedCure: "keeping the same object",
  },
  status: "data is deleted",
  judgeChange,
  story: { precedence: 10 },
};
