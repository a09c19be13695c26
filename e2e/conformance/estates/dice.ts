import { createHash } from "node:crypto";

/** Random choices that a seed repeats. */
export class Dice {
  #rolls = 0;
  /** How likely this estate's author is to get each thing right. */
  readonly #care: number;

  constructor(private readonly seed: string) {
    this.#care = this.pick(0.5, 0.7, 0.85, 1);
  }

  #roll(): number {
    return createHash("sha256").update(`${this.seed} ${this.#rolls++}`).digest().readUInt32BE() / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.#roll() < probability;
  }

  /** True or absent, which keeps a plan short. */
  flag(probability: number): true | undefined {
    return this.chance(probability) || undefined;
  }

  pick<const Choice>(...choices: [Choice, ...Choice[]]): Choice {
    return choices[Math.floor(this.#roll() * choices.length)] as Choice;
  }

  careful(): boolean {
    return this.chance(this.#care);
  }
}
