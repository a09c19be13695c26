import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ofKind, podOf } from "./chart";

/**
 * Does the kubelet's part for a release: lays its volumes out below `root`, and gives the container's arguments and
 * environment with their paths moved there. `secrets` has the keys of each Secret, and of each ConfigMap of the user's, by its name.
 */
export function layOutPod(objects, root, secrets) {
  const { volumes, containers } = podOf(objects);
  const [{ args, env, volumeMounts }] = containers;
  for (const { name, mountPath } of volumeMounts) {
    const { configMap, secret } = volumes.find((volume) => volume.name === name);
    const files =
      secrets[secret?.secretName ?? configMap?.name] ?? (configMap ? ofKind(objects, "ConfigMap").data : {});
    mkdirSync(join(root, mountPath), { recursive: true });
    for (const [file, text] of Object.entries(files)) writeFileSync(join(root, mountPath, file), text);
  }
  const mounted = new RegExp(volumeMounts.map(({ mountPath }) => mountPath).join("|"), "g");
  const moved = (text) => text.replace(mounted, (path) => join(root, path));
  const valueOf = ({ value, valueFrom }) =>
    valueFrom ? secrets[valueFrom.secretKeyRef.name][valueFrom.secretKeyRef.key] : moved(value);
  return { args: args.map(moved), env: Object.fromEntries(env.map((entry) => [entry.name, valueOf(entry)])) };
}
