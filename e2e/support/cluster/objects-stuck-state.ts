import type { Fields, KubeObject } from "@/lib/model/kube";
import { condition, START, type olmInstall } from "./objects";

export type Install = ReturnType<typeof olmInstall>;

export interface StuckInstall {
  /** Also its namespace. */
  name: string;
  reason: string;
  guess?: true;
  /** The kind at the end of the chain. */
  cause: string;
  /** Part of the summary. */
  says: string;
  command: string;
  destroys?: true;
  /** Whether it is stuck from the first second, and not only once it has lasted. */
  atOnce?: true;
  build(install: Install): KubeObject[];
}

export const complaining = (type: string, reason: string, message?: string) => ({
  conditions: [condition(type, true, reason, START, message)],
});
export const subscribed = (i: Install, status?: Fields) => [i.catalog(), i.operatorGroup, i.subscription(status)];
