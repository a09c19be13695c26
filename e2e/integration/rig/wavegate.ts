import { execFile } from "node:child_process";
import { join } from "node:path";
import type { WallboardView } from "@/lib/features/wallboard/views";
import type { FindingsView } from "@/lib/view/views";
import { environmentOf, type Site } from "@/e2e/conformance/rig/driver";
import { CLI, startWavegate } from "@/e2e/support/browser/wavegate";

export interface Exit {
  status: number;
  stdout: string;
  stderr: string;
}

/** The built program, as a server that watches the cluster throughout, and as a command. Both may only read. */
export async function watchWithWavegate(site: Site, flags: readonly string[]) {
  const rules = [{ apiGroups: ["*"], resources: ["*"], verbs: ["get", "list", "watch"] }];
  const { kubeconfig } = await site.plane.addUser("viewer", { rules });
  const live = ["--kubeconfig", kubeconfig, ...flags];
  const server = await startWavegate(["serve", ...live, "--allow-host", "127.0.0.1"]);
  process.once("exit", () => void server.stop());
  const get = async <Body>(route: string) => (await (await fetch(`${server.url}/api/v1/${route}`)).json()) as Body;
  const env = environmentOf({ ...site, kubeconfig: join(site.folder, "none") }, { WAVEGATE_CACHE_DIR: site.folder });
  const run = (...args: string[]) =>
    new Promise<Exit>((resolve) =>
      execFile(process.execPath, [CLI, ...args, "--offline"], { env, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
        resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
      ),
    );
  return {
    findings: async () => (await get<FindingsView>("findings")).findings,
    wallboard: () => get<WallboardView>("wallboard"),
    run: (...args: string[]) => run(...args, ...flags),
    runLive: (...args: string[]) => run(...args, ...live),
    stop: server.stop,
  };
}

export type Wavegate = Awaited<ReturnType<typeof watchWithWavegate>>;
