import type { Config, NamedWave } from "@/lib/model/config";
import { selects } from "@/lib/model/selector";
import type { Unit } from "@/lib/model/unit";

export function namedWavesOf(unit: Unit, config: Config): NamedWave[] {
  return config.waves.filter(({ units }) => !units || selects(units, unit.ref));
}
