import type { ControllerName } from "@/lib/model/unit";
import type { Expectation } from "./expectation";
import type { Setup, World } from "./rig/world";

export interface Stage {
  name: string;
  /** Brings the stage about, and ends once the cluster itself shows it. */
  act(world: World): Promise<void>;
  /** What the server that watched must say, and `check` of a snapshot too. */
  says: Expectation;
  /** What else must hold, once Wavegate has said that. */
  verify?(world: World): Promise<void>;
}

export interface Scenario {
  name: string;
  controller: ControllerName;
  /** The end of the name of the variable that hands over its operator's programs. */
  programs: string;
  setup(programs: string): Setup;
  stages: Stage[];
}
