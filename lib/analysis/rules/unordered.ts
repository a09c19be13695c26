import type { Estate } from "@/lib/model/estate";
import { say } from "@/lib/model/message";
import type { Structure } from "../structure/structure";
import type { Draft } from "./draft";
import { lossOf } from "./lost-race";
import { aboutGroup, consumersOf } from "./need-groups";
import { capitalised, consequenceOf, consumersPhrase, sidesOf, wantedPhrase } from "./phrases";
import { racesOf } from "./races";

export function unordered(structure: Structure, estate: Estate): Draft[] {
  return racesOf(structure).flatMap((group): Draft[] => {
    const [{ need, offer, order, severity }] = group.readings;
    if (order?.providerFirst) return [];
    const provider = offer.resource;
    const elsewhere = provider.unit === group.unit ? "" : say` in ${provider.unit.ref}`;
    const sides = order && sidesOf(order, need.consumer);
    const placement = sides
      ? say`which comes later: ${sides.second} follows ${sides.first}`
      : provider.wave === need.consumer.wave
        ? "which is in the same wave"
        : "and nothing puts that first";
    const canFail = need.moment === "apply" || need.moment === "dry-run";
    const { cost, hangs } = lossOf(group, structure, estate);
    return [
      {
        ...aboutGroup(group, "unordered", structure),
        rule: "unordered",
        when: "rebuild",
        severity: hangs ? "warning" : severity,
        uncertain: need.verdict === "unknown" || offer.confidence === "guess",
        message: capitalised(
          say`${consumersPhrase(consumersOf(group), "needs", "need")} ${wantedPhrase(need, provider, structure)}${elsewhere}, ${placement}.`,
        ),
        detail: say`${consequenceOf(need)}${canFail ? say` ${cost}` : ""}`,
      },
    ];
  });
}
