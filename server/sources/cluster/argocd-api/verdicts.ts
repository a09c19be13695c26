import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import type { Bucket, ClusterState, Coverage, KindTable, LiveObject } from "@/lib/model/cluster";
import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { describeFailure, statusOf } from "../api-error";
import type { ArgoClient } from "./client";
import { isUnwell, reportedHealth, withReportedHealth, type ReportedHealth } from "./reported-health";

/** Listed among the kinds while it fails, so that every view and snapshot names it as a gap. */
const ARGO_API = "Argo CD API";
const REQUESTS_AT_ONCE = 4;
const BURST_MS = 200;
/** A resource's health can change with no change to its Application, so unwell ones are asked about often. */
const QUIET_POLLS = 18;

interface Answer {
  /** The Application as it was when the question was put. */
  about: LiveObject;
  reported: ReportedHealth;
  error?: string;
  pollsLeft: number;
}

export interface VerdictOptions {
  client: ArgoClient;
  pollEveryMs: number;
  applications(): readonly LiveObject[];
  isConnected(application: LiveObject): boolean;
  onChange(): void;
}

const idOf = ({ metadata }: LiveObject) => `${metadata.namespace}/${metadata.name}`;

/** Keeps Argo CD's verdict on each resource, for the Applications that do not store it themselves. */
export class ArgoVerdicts {
  readonly #options: VerdictOptions;
  readonly #answers = new Map<string, Answer>();
  readonly #asking = new Set<string>();
  readonly #inTurn = pLimit(REQUESTS_AT_ONCE);
  readonly #overlaid = new WeakMap<LiveObject, { reported: ReportedHealth; object: LiveObject }>();
  readonly #poll: NodeJS.Timeout;
  #table: { from?: KindTable; to?: KindTable; gap?: KindTable } | undefined;
  #state: { from: ClusterState; to: ClusterState } | undefined;
  #soon: NodeJS.Timeout | undefined;
  #outage: string | undefined;

  constructor(options: VerdictOptions) {
    this.#options = options;
    this.#poll = setInterval(() => {
      this.#outage = undefined;
      for (const answer of this.#answers.values()) answer.pollsLeft--;
      this.askAboutChanges();
    }, options.pollEveryMs);
  }

  get isSettled(): boolean {
    return [...this.#asking].every((id) => this.#answers.has(id));
  }

  /** Once for a burst of changes. */
  askSoon(): void {
    this.#soon ??= setTimeout(() => this.askAboutChanges(), BURST_MS);
  }

  askAboutChanges(): void {
    clearTimeout(this.#soon);
    this.#soon = undefined;
    const applications = this.#options.applications();
    const wanted = applications.filter((found) => textAt(found, "status", "resourceHealthSource") === "appTree");
    const ids = new Set(wanted.map(idOf));
    for (const id of this.#answers.keys()) if (!ids.has(id)) this.#answers.delete(id);
    for (const application of wanted) {
      const id = idOf(application);
      const answer = this.#answers.get(id);
      if (this.#asking.has(id) || (answer?.about === application && answer.pollsLeft > 0)) continue;
      this.#asking.add(id);
      void this.#inTurn(() => this.#ask(application)).then((next) => this.#record(id, next));
    }
  }

  /** The state with the verdicts filled in. The same object until either changes. */
  overlay(state: ClusterState): ClusterState {
    if (this.#table && this.#state?.from === state) return this.#state.to;
    const from = state.kinds.get(KIND.application);
    if (!this.#table || this.#table.from !== from)
      this.#table = { from, to: from && this.#overlayTable(from), gap: this.#gap() };
    const kinds = new Map(state.kinds);
    if (this.#table.to) kinds.set(KIND.application, this.#table.to);
    if (this.#table.gap) kinds.set(ARGO_API, this.#table.gap);
    this.#state = { from: state, to: { ...state, kinds } };
    return this.#state.to;
  }

  stop(): void {
    clearInterval(this.#poll);
    clearTimeout(this.#soon);
    this.#inTurn.clearQueue();
  }

  async #ask(about: LiveObject): Promise<Answer> {
    const { client, isConnected } = this.#options;
    const failed = (error: string) => ({ about, reported: new Map(), error, pollsLeft: 1 });
    if (this.#outage) return failed(this.#outage);
    try {
      const resources = await client.resources(about.metadata);
      // This health comes from the cached tree, so asking for the tree now starts no refresh.
      const unwell = resources.some(isUnwell);
      const tree = unwell && !isConnected(about) ? await client.tree(about.metadata) : [];
      return { about, reported: reportedHealth(resources, tree), pollsLeft: unwell ? 1 : QUIET_POLLS };
    } catch (error) {
      const status = statusOf(error);
      const cause = status === 401 ? "The token in ARGOCD_AUTH_TOKEN was refused." : describeFailure(error);
      // The other Applications would fail alike, each after its own wait.
      if (status === undefined || status === 401) this.#outage = cause;
      return failed(cause);
    }
  }

  #record(id: string, answer: Answer): void {
    const before = this.#answers.get(id);
    const same = before && before.error === answer.error && isDeepStrictEqual(before.reported, answer.reported);
    this.#asking.delete(id);
    this.#answers.set(id, same ? { ...answer, reported: before.reported } : answer);
    if (!same) {
      this.#table = undefined;
      this.#options.onChange();
    }
    if (this.#asking.size === 0) this.askAboutChanges();
  }

  #gap(): KindTable | undefined {
    const errors = [...this.#answers.values()].flatMap(({ error }) => error ?? []);
    const coverage: Coverage = {
      state: "failed",
      error: `No verdicts for ${errors.length} of the Applications: ${errors[0]}`,
    };
    return errors.length > 0 ? { coverage, namespaces: new Map() } : undefined;
  }

  #overlayTable({ coverage, namespaces }: KindTable): KindTable {
    const overlayBucket = (bucket: Bucket) => new Map([...bucket].map(([name, app]) => [name, this.#overlayOne(app)]));
    return { coverage, namespaces: new Map([...namespaces].map(([name, bucket]) => [name, overlayBucket(bucket)])) };
  }

  #overlayOne(application: LiveObject): LiveObject {
    const reported = this.#answers.get(idOf(application))?.reported;
    if (!reported) return application;
    let known = this.#overlaid.get(application);
    if (known?.reported !== reported)
      this.#overlaid.set(application, (known = { reported, object: withReportedHealth(application, reported) }));
    return known.object;
  }
}
