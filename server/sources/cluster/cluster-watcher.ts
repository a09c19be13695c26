import pLimit from "p-limit";
import type { Connection } from "@/lib/model/cluster";
import type { Judge } from "@/lib/model/judge";
import { KIND } from "@/lib/model/kinds";
import type { KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import { isSameData } from "@/lib/base/same-data";
import type { Environment } from "@/server/base/environment";
import { BASE_KINDS } from "./base-kinds";
import { credentialsFor } from "./credentials";
import type { Apis } from "./discovery";
import { endpointOf } from "./endpoint";
import { Heartbeat } from "./heartbeat";
import { KindWatch, type Endpoint } from "./kind-watch";
import type { KubeContext } from "./kubeconfig";
import { ReadClient } from "./read-client";
import type { Link } from "./reflector";
import { ClusterStore } from "./store";
import type { Timing } from "./timing";
import { UNIT_KINDS, type Wanted } from "./wanted";

export interface WatcherOptions {
  context: KubeContext;
  readContextAgain(): KubeContext;
  timing: Timing;
  env: Environment;
  namespaces?: readonly string[];
  keepsApplication?: (application: KubeObject) => boolean;
  judge?: Judge;
  onChange(): void;
  /** What should be read may have changed. */
  onWantsChange(): void;
  onApplicationChange(): void;
}

const LISTS_AT_ONCE = 12;
const CONTROLLER_NAMESPACES = ["argocd", "openshift-gitops", "flux-system"];

/** Reads the wanted kinds of one cluster into its store. */
export class ClusterWatcher {
  readonly store: ClusterStore;
  readonly #options: WatcherOptions;
  readonly #link: Link;
  readonly #heartbeat: Heartbeat;
  readonly #stopped = new AbortController();
  readonly #watches = new Map<KindKey, KindWatch>();
  #kinds: ReadonlySet<KindKey> = new Set();
  #apis: Apis | undefined;
  #judge: Judge | undefined;

  constructor(options: WatcherOptions) {
    const { context, timing, env } = (this.#options = options);
    const credentials = credentialsFor({ ...options, restMs: timing.slowRetryMs / 3, signal: this.#stopped.signal });
    // kubectl has the same switch.
    const client = new ReadClient(context.server, credentials, { triesHttp2: !env.DISABLE_HTTP2 });
    this.store = new ClusterStore(context.name, options.onChange);
    this.#judge = options.judge;
    this.#link = { client, timing, inTurn: pLimit(LISTS_AT_ONCE), recheck: () => this.#heartbeat.checkSoon() };
    this.#heartbeat = new Heartbeat(client, timing, {
      onLive: (apis, version) => this.#onLive(apis, version),
      onLost: (error) => this.#onLost(error),
    });
  }

  /** Everything wanted has been read or has failed. */
  get isSettled(): boolean {
    const { state } = this.store.connection;
    return state === "lost" || (state === "live" && [...this.#watches.values()].every((watch) => !watch.pending));
  }

  read(wanted: Wanted | undefined): void {
    const apis = this.#apis;
    if (!apis || this.store.connection.state !== "live") return;
    const kinds = new Set([...BASE_KINDS, ...(wanted?.kinds ?? [])]);
    kinds.delete(KIND.secret);
    for (const kind of this.#kinds) {
      if (kinds.has(kind)) continue;
      this.#drop(kind);
      this.store.forget(kind);
    }
    this.#kinds = kinds;
    const fallback = this.#fallbackNamespaces(wanted);
    for (const kind of kinds) {
      const endpoint = endpointOf(kind, apis, this.store);
      if (!isSameData(endpoint, this.#watches.get(kind)?.endpoint)) {
        this.#drop(kind);
        if ("state" in endpoint) this.store.setCoverage(kind, endpoint);
        else this.#watches.set(kind, this.#watch(kind, endpoint));
      }
      this.#watches.get(kind)?.fallBackTo(fallback);
      this.#watches.get(kind)?.start();
    }
  }

  /** Objects are kept only trimmed, so new scripts need a new list. */
  setJudge(judge: Judge): void {
    const before = this.#judge;
    this.#judge = judge;
    for (const [kind, watch] of this.#watches)
      if (before?.fingerprint(kind) !== judge.fingerprint(kind)) watch.relist();
  }

  stop(): void {
    this.#stopped.abort();
    this.#heartbeat.stop();
    for (const watch of this.#watches.values()) watch.stop();
    this.#link.client.disconnect();
  }

  /** Someone who may list all Pods has no per-namespace roles to find, and trying a thousand would load the server. */
  #fallbackNamespaces(wanted: Wanted | undefined): string[] {
    const named = this.#watches.get(KIND.pod)?.isForbiddenAcrossCluster ? (wanted?.namespaces ?? []) : [];
    return [...new Set([this.#options.context.namespace ?? "default", ...CONTROLLER_NAMESPACES, ...named])];
  }

  #drop(kind: KindKey): void {
    this.#watches.get(kind)?.stop();
    if (this.#watches.delete(kind)) this.store.replace(kind, undefined, []);
  }

  #watch(kind: KindKey, endpoint: Endpoint): KindWatch {
    const { namespaces, onChange, onWantsChange, onApplicationChange } = this.#options;
    const keeps = kind === KIND.application ? this.#options.keepsApplication : undefined;
    const changesApis = kind === KIND.crd || kind === KIND.apiService;
    const watch: KindWatch = new KindWatch({
      kind,
      endpoint,
      namespaces,
      link: this.#link,
      store: this.store,
      keeps,
      judge: () => this.#judge,
      onChange: (isReshaped) => {
        if (changesApis) this.#heartbeat.checkSoon();
        const namesOthers = UNIT_KINDS.includes(kind) || (kind === KIND.pod && watch.isForbiddenAcrossCluster);
        if (changesApis || (namesOthers && isReshaped)) onWantsChange();
        if (kind === KIND.application) onApplicationChange();
        onChange();
      },
    });
    return watch;
  }

  #setConnection(state: Connection["state"], error?: string): boolean {
    const before = this.store.connection;
    if (before.state === state && before.error === error) return false;
    const since = before.state === state ? before.since : Date.now();
    this.store.setFacts({ connection: { state, since, ...(error && { error }) } });
    return true;
  }

  #onLive(apis: Apis, kubernetesVersion: string | undefined): void {
    const isBack = this.#setConnection("live");
    if (!isBack && apis === this.#apis) return;
    this.store.setFacts({ kubernetesVersion });
    if (apis !== this.#apis) {
      const served = [...apis.kinds].map(
        ([kind, { versions, plural, namespaced }]) => [kind, { versions, plural, namespaced }] as const,
      );
      this.store.setFacts({ served: new Map(served) });
    }
    this.#apis = apis;
    this.#options.onWantsChange();
  }

  #onLost(cause: string): void {
    if (!this.#setConnection("lost", `Cannot read the context "${this.#options.context.name}": ${cause}`)) return;
    for (const watch of this.#watches.values()) watch.interrupt("The connection is lost.");
    this.#link.client.disconnect();
  }
}
