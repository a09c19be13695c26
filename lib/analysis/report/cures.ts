import { CONTROLLERS } from "@/lib/controllers/controllers";
import { KIND } from "@/lib/model/kinds";
import { plainText } from "@/lib/model/message";
import { clusterOf, describeRef, refKey } from "@/lib/model/ref";
import type { Resource } from "@/lib/model/unit";
import { weakLinkOf, type DeclaredOrder } from "../order/declared-order";
import { existenceSuffices } from "@/lib/kube/readiness/existence";
import type { Result } from "../rules/draft";

/** No health check can see past these, so each one takes a change of its own. */
const UNCHECKABLE: readonly string[] = [KIND.subscription, KIND.applicationSet];

/** The setting that would make one link hold. */
function settingFor({ unit, kind, ref, check }: Resource): string {
  if (CONTROLLERS[unit.controller].checksAreSetPer === "unit") return `checks of ${unit.id}`;
  if (UNCHECKABLE.includes(kind) || check.proves === "readiness") return refKey(ref);
  return `check for ${kind} in ${check.carrier ? refKey(check.carrier) : `${clusterOf(unit.ref)}/${unit.ref.namespace}`}`;
}

/** A gate holds only once every weak link behind it does. */
function cureOfLeak(order: DeclaredOrder): string | undefined {
  const { dependency, later, links } = order;
  if (later && dependency?.check && dependency.check.proves !== "readiness")
    return `${refKey(later.ref)} depends on ${refKey(dependency.ref)}`;
  const first = weakLinkOf(order);
  if (!first) return order.earlier && refKey(order.earlier.ref);
  const isWeak = ({ check, child, inferred, kind }: Resource) =>
    check.proves !== "readiness" &&
    (child !== undefined || !(inferred || kind === KIND.crd || existenceSuffices(kind)));
  return [...new Set([first, ...links.filter(isWeak)].map(settingFor))].join(", ");
}

function changeFor({ finding, draft }: Result): string | undefined {
  const { rule, cause, source, reason, message } = finding;
  const { culprit, unit, order } = draft;
  const place = source && `${source.repository} ${source.file}:${source.line}`;
  // Units that apply the same files, as to several clusters, have the fault from the same lines.
  const ends = [finding.subjects[0], culprit?.ref].map((ref) => ref && describeRef(ref));
  const written = place && `${place} ${ends.join()}`;
  switch (rule) {
    case "leaky-gate":
      return order && cureOfLeak(order);
    case "unordered":
      // Putting a unit first serves all outside it, and does nothing for the order inside it.
      return culprit && culprit.unit !== unit ? `${culprit.unit.id} first` : written;
    case "missing-provider":
      return cause ? refKey(cause) : `${unit?.cluster} ${draft.identity}`;
    case "render-failed":
      // Units that share a broken file give the same words after their own name.
      return place && `${place} ${plainText(message.slice(-1))}`;
    case "inert-setting":
      return source?.line ? `${place} ${reason}` : undefined;
    case "deadlock":
    case "dry-run-blocked":
      return written;
    default:
      return cause && refKey(cause);
  }
}

/** Names the change in Git that cures a finding about a rebuild. It is the same under every root. */
export function cureOf(result: Result): string {
  const change = changeFor(result);
  return change === undefined ? result.finding.id : `${result.finding.rule} ${change}`;
}
