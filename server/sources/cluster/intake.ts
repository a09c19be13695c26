import type { LiveObject } from "@/lib/model/cluster";
import type { Judge } from "@/lib/model/judge";
import type { KubeObject } from "@/lib/model/kube";
import { judgeAndRedact } from "./judge-and-redact";

/** How long an object is held back for its verdicts. */
const PATIENCE_MS = 2000;
/** A list is held back for as long as this many verdicts come in each such time. */
const BRISK_VERDICTS = 20;

/** The latest version of an object whose verdicts have not come. */
interface Unjudged {
  whole: KubeObject;
  redacted: LiveObject;
  deadline?: NodeJS.Timeout;
}

const keyOf = ({ namespace = "", name }: Pick<KubeObject["metadata"], "namespace" | "name">) => `${namespace}/${name}`;

/**
 * Judges and redacts the objects of one collection. Where scripts run on other threads, an object is held back until
 * its verdicts come. If they are late, it goes on without any, never with those of an older version, and they follow.
 */
export class Intake {
  readonly #unjudged = new Map<string, Unjudged>();
  /** One version of an object is judged at a time, so that a slow script cannot pile up work. */
  readonly #beingJudged = new Set<string>();
  /** Set while a list is being read. */
  #listed: Map<string, LiveObject> | undefined;
  #verdicts = 0;
  #onAllJudged = () => {};

  /** `put` gets each object that is not part of a list. */
  constructor(
    private readonly judge: () => Judge | undefined,
    private readonly put: (object: LiveObject) => void,
  ) {}

  take(whole: KubeObject): void {
    const key = keyOf(whole.metadata);
    const judge = this.#beingJudged.has(key) ? undefined : this.judge();
    const redacted = judgeAndRedact(whole, judge, (judged) => void this.#follow(key, whole, judged));
    if (!this.#beingJudged.has(key)) return this.#passOn(key, redacted);
    this.#listed?.set(key, redacted);
    const deadline =
      this.#unjudged.get(key)?.deadline ??
      (this.#listed ? undefined : setTimeout(() => this.#giveUp(key), PATIENCE_MS));
    this.#unjudged.set(key, { whole, redacted, deadline });
  }

  /** The object is gone, so its verdicts must not bring it back. */
  forget(namespace: string, name: string): void {
    this.#drop(keyOf({ namespace, name }));
  }

  forgetAll(): void {
    for (const key of this.#unjudged.keys()) this.#drop(key);
  }

  /** Until `endList`, what is taken is gathered. */
  beginList(): void {
    this.forgetAll();
    this.#listed = new Map();
  }

  /** Resolves when everything is judged, or the scripts have proved slow. */
  async awaitVerdicts(): Promise<void> {
    for (let before = -Infinity; this.#unjudged.size > 0 && this.#verdicts - before >= BRISK_VERDICTS;) {
      before = this.#verdicts;
      let deadline: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => (deadline = setTimeout((this.#onAllJudged = resolve), PATIENCE_MS)));
      clearTimeout(deadline);
    }
  }

  endList(): LiveObject[] {
    const objects = [...(this.#listed?.values() ?? [])];
    this.#listed = undefined;
    return objects;
  }

  async #follow(key: string, whole: KubeObject, judged: Promise<LiveObject>): Promise<void> {
    this.#beingJudged.add(key);
    const object = await judged;
    this.#beingJudged.delete(key);
    this.#verdicts++;
    const latest = this.#unjudged.get(key);
    if (latest?.whole === whole) this.#passOn(key, object);
    else if (latest) this.take(latest.whole);
  }

  #passOn(key: string, object: LiveObject): void {
    this.#drop(key);
    if (this.#listed) this.#listed.set(key, object);
    else this.put(object);
  }

  #giveUp(key: string): void {
    const latest = this.#unjudged.get(key);
    if (!latest) return;
    latest.deadline = undefined;
    this.put(latest.redacted);
  }

  #drop(key: string): void {
    clearTimeout(this.#unjudged.get(key)?.deadline);
    if (this.#unjudged.delete(key) && this.#unjudged.size === 0) this.#onAllJudged();
  }
}
