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

export function argoRemovals({ ref, cluster, namespace }: Unit, live: Live): Removals {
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
  // The hook of an earlier sync is no member, and only the message of the sync that waits for it names it.
  const message = (isSyncing && textAt(application, "status", "operationState", "message")) || "";
  const [, group = "", kind, name] = /waiting for deletion of (?:hook )?([^/\s]*)\/(\w+)\/(\S+)/.exec(message) ?? [];
  const awaited = kind && name ? [makeRef(group, kind, namespace, name, cluster)] : [];
  return {
    pruned: [...members.filter((member) => member.requiresPruning === true).map(refOfMember), ...awaited],
    outlives,
    knownAs: isSyncing ? "deletion-behind-sync" : isUnconfirmed ? "deletion-unconfirmed" : undefined,
  };
}
