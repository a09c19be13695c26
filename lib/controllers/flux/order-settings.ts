import type { OrderSettings } from "@/lib/model/controller";
import { flagAt, itemsAt, textAt, type KubeObject } from "@/lib/model/kube";
import { fullName } from "@/lib/model/names";
import { HOME_CLUSTER, type Ref } from "@/lib/model/ref";
import { dependsOnOf, healthChecksOf } from "./spec";

const FLAGS = [
  "wait",
  "install.disableWait",
  "install.disableWaitForJobs",
  "upgrade.disableWait",
  "upgrade.disableWaitForJobs",
];
const EXPRESSIONS = ["current", "inProgress", "failed"];

const squeezed = (expression: string) => expression.trim().replace(/\s+/g, " ");

function dependencies(definition: KubeObject, owner: Ref): string[] {
  return dependsOnOf(definition, owner).map(({ ref, readyExpr, waits }) => {
    const nearName = ref.namespace === owner.namespace ? ref.name : `${ref.namespace}/${ref.name}`;
    const name = ref.kind === owner.kind ? nearName : fullName(ref);
    if (!waits) return `${name} (only has to exist)`;
    return readyExpr ? `${name} (readyExpr: ${squeezed(readyExpr)})` : name;
  });
}

function expressions({ spec }: KubeObject): string[] {
  return itemsAt(spec, "healthCheckExprs").flatMap((entry) =>
    EXPRESSIONS.flatMap((field) => {
      const expression = textAt(entry, field);
      const subject = textAt(entry, "kind") ?? textAt(entry, "apiVersion");
      return expression ? `${subject} ${field}: ${squeezed(expression)}` : [];
    }),
  );
}

export function orderSettings(definition: KubeObject, ref: Ref): OrderSettings {
  const { spec } = definition;
  return {
    dependsOn: dependencies(definition, ref),
    ...Object.fromEntries(FLAGS.map((flag) => [flag, String(flagAt(spec, ...flag.split(".")) === true)])),
    "waitStrategy.name": textAt(spec, "waitStrategy", "name") ?? "not set",
    healthChecks: healthChecksOf(definition, HOME_CLUSTER).map(fullName),
    healthCheckExprs: expressions(definition),
  };
}
