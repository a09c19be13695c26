import type { Removals } from "@/lib/model/controller";
import { KIND } from "@/lib/model/kinds";
import { itemsAt, textAt, type Fields } from "@/lib/model/kube";
import type { Live } from "@/lib/model/live";
import { makeRef } from "@/lib/model/ref";
import type { Resource, Unit } from "@/lib/model/unit";
import { hasSyncOption } from "./annotations";

function outlives({ kind, object }: Resource): boolean {
  if (kind === KIND.crd) return true;
  if (!object) return false;
  return hasSyncOption(object, "Delete=false") || object.metadata.annotations?.["helm.sh/resource-policy"] === "keep";
}

export function argoRemovals({ ref, cluster }: Unit, live: Live): Removals {
  const application = live.get(ref);
  const members = itemsAt(application, "status", "resources");
  const refOfMember = (member: Fields) => {
    const text = (field: string) => textAt(member, field) ?? "";
    return makeRef(text("group"), text("kind"), text("namespace"), text("name"), cluster);
  };
  const isUnconfirmed =
    members.some((member) => member.requiresDeletionConfirmation === true) &&
    !application?.metadata.annotations?.["argocd.argoproj.io/deletion-approved"];
  const isSyncing = textAt(application, "status", "operationState", "phase") === "Running";
  return {
    pruned: members.filter((member) => member.requiresPruning === true).map(refOfMember),
    outlives,
    knownAs: isSyncing ? "deletion-behind-sync" : isUnconfirmed ? "deletion-unconfirmed" : undefined,
  };
}
