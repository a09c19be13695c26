import type { SettingChange } from "@/lib/model/fix";
import { textsAt } from "@/lib/model/kube";
import type { Lifecycle } from "@/lib/model/lifecycle";
import { say } from "@/lib/model/message";
import { commonSides } from "@/lib/model/sides";
import type { Resource } from "@/lib/model/unit";
import { commaList, OPTIONS_ANNOTATION, WAVE_ANNOTATION } from "./annotations";
import { CASCADE_FINALIZER, isSet } from "./disposal";

const SERVER_SIDE = "ServerSideApply=true";

function applyOnServer(resource: Resource): SettingChange[] {
  const { unit, object, ref } = resource;
  const own = commaList(object?.metadata.annotations?.[OPTIONS_ANNOTATION]).filter(
    (one) => !one.startsWith("ServerSideApply="),
  );
  const set = unit.self && isSet(unit.self.unit) ? unit.self.unit : undefined;
  const spec = set ? ["spec", "template", "spec"] : ["spec"];
  const owner = set ?? unit;
  const path = [...spec, "syncPolicy", "syncOptions"];
  return [
    {
      title: say`Apply ${ref} on the server.`,
      target: resource,
      path: ["metadata", "annotations", OPTIONS_ANNOTATION],
      value: [...own, SERVER_SIDE].join(","),
    },
    {
      title: say`Let ${owner.ref} apply on the server.`,
      caution: say`That holds for all of its resources, and the server refuses unknown fields that a client-side apply drops.`,
      target: owner,
      path,
      value: [...textsAt(owner.definition, ...path), SERVER_SIDE],
    },
  ];
}

function outlast(finalized: Resource, needed: Resource): SettingChange[] {
  if (needed.ref.kind === "AppProject")
    return [
      {
        title: say`Let ${needed.ref} stay until no Application names it.`,
        target: needed,
        path: ["metadata", "finalizers"],
        value: [...textsAt(needed.object?.metadata, "finalizers"), CASCADE_FINALIZER],
      },
    ];
  const sides = commonSides(needed, finalized);
  if (!sides || sides.provider === sides.consumer || isSet(sides.provider.unit)) return [];
  const wave = sides.provider.wave.wave + 1;
  return [
    {
      title: say`Move ${sides.consumer.ref} to wave ${wave}, so that it is deleted before ${sides.provider.ref}.`,
      target: sides.consumer,
      path: ["metadata", "annotations", WAVE_ANNOTATION],
      value: String(wave),
    },
  ];
}

export const mend: Lifecycle["mend"] = (fault) => {
  if (fault.reason === "too-large") return applyOnServer(fault.resource);
  return fault.reason === "goes-first" ? outlast(fault.finalized, fault.needed) : [];
};
