import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

export const CLI = resolve(process.env.WAVEGATE_DIST ?? "dist", "wavegate.mjs");

const REPORT_PEAK = `process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS, "cpu", process.cpuUsage().user + process.cpuUsage().system))`;

export interface Cost {
  ms: number;
  /** Without that of the programs that it starts. */
  cpuMs: number;
  megabytes: number;
}

/** The time and peak memory of a whole Node process. Status 1 is allowed, since that is how `check` reports findings. */
export function timedNode(args: string[]): Cost {
  const hook = `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;
  const startedAt = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [hook, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0 && status !== 1) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  return {
    ms: performance.now() - startedAt,
    cpuMs: Number(/ cpu (\d+)\s*$/.exec(stderr)?.[1]) / 1000,
    megabytes: Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024,
  };
}
