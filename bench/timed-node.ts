import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

export const CLI = resolve(process.env.WAVEGATE_DIST ?? "dist", "wavegate.mjs");

const REPORT_PEAK = `process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))`;

export interface Cost {
  ms: number;
  megabytes: number;
}

/** The time and peak memory of a whole Node process. Status 1 is allowed, since that is how `check` reports findings. */
export function timedNode(args: string[]): Cost {
  const hook = `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;
  const startedAt = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [hook, ...args], {
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0 && status !== 1) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  return { ms: performance.now() - startedAt, megabytes: Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024 };
}
