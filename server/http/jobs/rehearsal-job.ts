import { LRUCache } from "lru-cache";
import { Playback } from "@/lib/features/rehearsal/playback";
import { rehearse } from "@/lib/features/rehearsal/rehearse";
import type { Script } from "@/lib/features/rehearsal/script";
import { BadRequest, parseWhatIf } from "@/lib/features/rehearsal/what-if";
import { Refusal } from "../refusal";

export interface RehearsalQuestion {
  finding?: string;
  slow?: string;
  teardown?: boolean;
  /** Plays the change from a commit to the working folder. `edits` counts the changes to that. */
  change?: { from: string; root?: string; edits: number };
}

/** Each playback holds a whole simulated estate. */
const MOST_PLAYBACKS = 3;

/** The rehearsals of one rebuild, change or teardown. */
export class Rehearsals {
  readonly #playbacks = new LRUCache<string, Playback>({ max: MOST_PLAYBACKS });

  constructor(private readonly script: Script) {}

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
