import { join } from "node:path";
import { itemsAt, textAt, textsAt } from "@/lib/model/kube";
import { environmentOf } from "@/e2e/conformance/rig/driver";
import { freePorts, startProgram } from "@/e2e/support/cluster/control-plane-processes";
import type { Runtime } from "./kubelet";
import { imageOf } from "./pod-status";

const WEBHOOK_PORT = 10250;

/** Runs cert-manager's own programs from `folder`, with the arguments and the ServiceAccount of their Pods. */
export function certManagerRuntime(folder: string): Runtime {
  return async (pod, site) => {
    const { name, namespace = "" } = pod.metadata;
    const component = /cert-manager-(\w+):/.exec(imageOf(pod))?.[1] ?? "";
    const token = await site.plane.tokenFor(textAt(pod, "spec", "serviceAccountName") ?? "", namespace);
    const kubeconfig = site.plane.writeKubeconfig({ token });
    // The old Pod of a rollout still holds its ports. Of two flags with one name, the later one counts.
    const [port = 0, healthPort = 0] = await freePorts(2);
    const own: Partial<Record<string, string[]>> = {
      controller: ["--leader-elect=false", `--internal-healthz-listen-address=127.0.0.1:${healthPort}`],
      cainjector: ["--leader-elect=false"],
      webhook: [`--secure-port=${port}`, `--healthz-port=${healthPort}`],
    };
    const args = [
      ...textsAt(itemsAt(pod, "spec", "containers")[0], "args").map((arg) =>
        arg.replace("$(POD_NAMESPACE)", namespace),
      ),
      `--kubeconfig=${kubeconfig}`,
      "--metrics-listen-address=127.0.0.1:0",
      ...(own[component] ?? []),
    ];
    const env = environmentOf({ ...site, kubeconfig }, { POD_NAMESPACE: namespace });
    const start = () => startProgram(join(folder, component), args, site.folder, { name, env });
    let program = start();
    return {
      serves: component === "webhook" ? { podPort: WEBHOOK_PORT, loopbackPort: port } : undefined,
      async probe() {
        try {
          program.assertRunning();
        } catch {
          // A program that starts before its CRDs or its Role exits, and a kubelet starts it again.
          await program.stop();
          program = start();
          return false;
        }
        if (component !== "webhook") return true;
        return fetch(`http://127.0.0.1:${healthPort}/healthz`).then(
          async (response) => (await response.text(), response.ok),
          () => false,
        );
      },
      stop: () => program.stop(),
    };
  };
}
