import { ALL_CONTROLLERS } from "@/lib/controllers/controllers";
import { scrub } from "@/lib/kube/redact/scrub";
import type { Estate } from "@/lib/model/estate";
import { kindKey, unitId } from "@/lib/model/ref";
import type { RenderedUnit } from "@/lib/model/rendering";
import type { OrderSettingChange } from "./model";

function settingsOf({ ref, definition }: RenderedUnit) {
  const controller = ALL_CONTROLLERS.find(({ unitKinds }) => unitKinds.includes(kindKey(ref)));
  return (definition && controller?.orderSettings?.(definition.object, ref)) ?? {};
}

const onlyIn = (values: string[], others: string[]) => values.filter((value) => !others.includes(value)).map(scrub);

/** What the units of both revisions are told to wait for, where that differs. The order of a list means nothing. */
export function diffSettings(base: Estate, head: Estate): OrderSettingChange[] {
  const earlier = new Map(base.rendering?.units.map((unit) => [unitId(unit.ref), unit]));
  return (head.rendering?.units ?? []).flatMap((unit) => {
    const old = earlier.get(unitId(unit.ref));
    if (!old || old.definition?.object === unit.definition?.object) return [];
    const before = settingsOf(old);
    return Object.entries(settingsOf(unit)).flatMap(([setting, value]) => {
      const [was, is] = [[before[setting] ?? []].flat(), [value].flat()];
      const [removed, added] = [onlyIn(was, is), onlyIn(is, was)];
      if (removed.length + added.length === 0) return [];
      return { unit: unit.ref, setting, isList: Array.isArray(value), removed, added };
    });
  });
}
