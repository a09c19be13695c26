import { textAt, textsAt, valueAt, type Fields } from "@/lib/model/kube";
import { mapFields, mapItems, pick, unlessEmpty } from "./fields";
import { waitCommands } from "./wait-commands";

const POD_FIELDS = ["serviceAccountName", "serviceAccount", "imagePullSecrets", "restartPolicy", "nodeName"];
/** These flags change the order in which a GitOps controller applies things. */
const CONTROLLER_FLAG = /^--(?:feature-gates=|custom-apply-stage-kinds=|enable-progressive-syncs)[\w=,./-]*$/;
const VOLUME_SOURCES = ["secret", "configMap", "persistentVolumeClaim", "projected"];

/**
 * Keeps only variables that refer to something, and the bundle image, which alone ties OLM's unpack Job to a package.
 */
function trimVariable(variable: unknown, container: unknown): Fields | undefined {
  const from = unlessEmpty(pick(valueAt(variable, "valueFrom"), ["secretKeyRef", "configMapKeyRef"]));
  if (from) return { name: valueAt(variable, "name"), valueFrom: from };
  const isBundle = textAt(container, "name") === "extract" && textAt(variable, "name") === "CONTAINER_IMAGE";
  return isBundle ? pick(variable, ["name", "value"]) : undefined;
}

function trimContainer(container: unknown): Fields {
  const trimmed = pick(container, ["name", "image", "envFrom", "restartPolicy"]);
  const env = unlessEmpty(mapItems(valueAt(container, "env"), (variable) => trimVariable(variable, container)));
  if (env) trimmed.env = env;
  if (valueAt(container, "readinessProbe")) trimmed.readinessProbe = {};
  const flags = textsAt(container, "args").filter((flag) => CONTROLLER_FLAG.test(flag));
  if (flags.length > 0) trimmed.args = flags;
  const waits = waitCommands(container);
  if (waits.length > 0) trimmed.command = ["sh", "-ec", waits.join("\n")];
  return trimmed;
}

function trimVolume(volume: unknown): Fields | undefined {
  // Every Pod gets this volume, for its ServiceAccount.
  if (textAt(volume, "name")?.startsWith("kube-api-access-")) return undefined;
  const source = unlessEmpty(pick(volume, VOLUME_SOURCES));
  return source && { name: valueAt(volume, "name"), ...source };
}

/** What a Pod runs, and what it needs in order to start. */
export function trimPodSpec(spec: unknown): Fields {
  return mapFields(spec, (value, key) => {
    if (key === "containers" || key === "initContainers") return mapItems(value, trimContainer);
    if (key === "volumes") return unlessEmpty(mapItems(value, trimVolume));
    return POD_FIELDS.includes(key) ? value : undefined;
  });
}

const CONTAINER_STATUS = ["name", "image", "ready", "started", "restartCount", "state", "lastState"];
const POD_STATUS = ["phase", "reason", "message", "conditions", "startTime"];

export function narrowPodStatus(status: unknown): Fields {
  return mapFields(status, (value, key) => {
    if (key === "containerStatuses" || key === "initContainerStatuses")
      return mapItems(value, (container) => pick(container, CONTAINER_STATUS));
    return POD_STATUS.includes(key) ? value : undefined;
  });
}
