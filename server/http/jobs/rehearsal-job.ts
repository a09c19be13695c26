import { LRUCache } from "lru-cache";
import { Playback } from "@/lib/features/rehearsal/playback";
import { rehearse } from "@/lib/features/rehearsal/rehearse";
import { scriptOf, type Script } from "@/lib/features/rehearsal/script";
import { BadRequest, parseWhatIf } from "@/lib/features/rehearsal/what-if";
import type { SourceOptions } from "@/server/engine/options";
import { withSettings, type PlainEstate } from "@/server/engine/load-estates";
import { Refusal } from "../refusal";

export interface RehearsalQuestion {
  finding?: string;
  slow?: string;
}

/** Each playback holds a whole simulated estate. */
const MOST_PLAYBACKS = 3;

/** The rehearsals of one estate. */
export class Rehearsals {
  readonly #playbacks = new LRUCache<string, Playback>({ max: MOST_PLAYBACKS });

  private constructor(private readonly script: Script) {}

  static async of(estate: PlainEstate, options: SourceOptions): Promise<Rehearsals> {
    return new Rehearsals(scriptOf(await withSettings(estate, options)));
  }

  playback({ finding, slow }: RehearsalQuestion): Playback {
    const key = JSON.stringify([finding, slow]);
    try {
      const playback =
        this.#playbacks.get(key) ??
        new Playback(rehearse(this.script, { finding, whatIfs: slow?.split(",").map(parseWhatIf) }));
      this.#playbacks.set(key, playback);
      return playback;
    } catch (error) {
      throw error instanceof BadRequest ? new Refusal(400, error.message) : error;
    }
  }
}
