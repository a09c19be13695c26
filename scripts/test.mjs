/** `npm test [-- STEP...]`. It must start on a fresh clone, so it imports nothing from node_modules. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { provideChromium } from "./programs/chromium.mjs";
import { CI_TOOLS, KUBERNETES, RENDERERS } from "./programs/programs.mjs";
import { providePrograms } from "./programs/provide.mjs";
import { run, say } from "./programs/shell.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
process.env.PATH = [resolve("node_modules/.bin"), process.env.PATH].join(delimiter);
process.env.NEXT_TELEMETRY_DISABLED = "1";
// No test may fall back on the developer's own cluster.
process.env.KUBECONFIG = resolve(".tools/no-kubeconfig");
delete process.env.KUBERNETES_SERVICE_HOST;
const scratch = mkdtempSync(join(tmpdir(), "wavegate-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
process.env.WAVEGATE_CACHE_DIR = join(scratch, "cache");

/** Runs a test runner, and reads its counts from the JSON report that it writes. */
function counted(runTo, countsOf) {
  const report = join(mkdtempSync(join(scratch, "step-")), "report.json");
  const ok = runTo(report);
  const counts = existsSync(report) ? countsOf(JSON.parse(readFileSync(report, "utf8"))) : undefined;
  return { ok, ...counts };
}

function vitest(project) {
  const args = ["run", "--project", project, "--reporter=default", "--reporter=json"];
  return counted(
    (report) => run("vitest", [...args, `--outputFile.json=${report}`]),
    (report) => ({ passed: report.numPassedTests, failed: report.numFailedTests }),
  );
}

function playwright() {
  const env = (report) => ({ ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report });
  return counted(
    (report) => run("playwright", ["test", "--reporter=list,json"], { env: env(report) }),
    ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky }),
  );
}

const STEPS = {
  lint: () => ({ ok: run("eslint", [".", "--max-warnings=0"]) }),
  types: () => ({ ok: run("next", ["typegen"]) && run("tsc", ["--noEmit"]) }),
  unit: () => vitest("unit*"),
  build: () => ({ ok: run("npm", ["run", "build", "--", "--if-changed"]) }),
  cluster: () => vitest("cluster"),
  browser: playwright,
  install: () => vitest("install"),
};

const RUN_THE_BUILD = ["cluster", "browser", "install"];
/** The browser's one worker leaves a core mostly idle. */
const BESIDE_THE_BROWSER = ["lint", "types"];

async function setUp(steps) {
  const runs = (...names) => names.some((name) => steps.includes(name));
  if (!run("npm", ["ls", "--depth=0", "--include=dev"], { stdio: "ignore" })) {
    say("Installing npm packages");
    if (!run("npm", ["ci", "--include=dev", "--ignore-scripts", "--prefer-offline"])) throw new Error("npm ci failed.");
  }
  const programs = [
    ...(runs("unit", "cluster", "browser") ? RENDERERS : []),
    ...(runs("unit") ? CI_TOOLS : []),
    ...(runs("cluster", "browser", "install") ? KUBERNETES : []),
  ];
  process.env.PATH = await providePrograms(programs, resolve(".tools"), process.env.PATH);
  if (runs("browser")) provideChromium();
}

function runStep(name) {
  say(name);
  const startedAt = Date.now();
  const { ok, passed = 0, failed = 0 } = STEPS[name]();
  // A step that fails with no failing test, such as a file that does not load, counts as one failure.
  return { name, passed, failed: ok ? failed : Math.max(failed, 1), seconds: (Date.now() - startedAt) / 1000 };
}

/** Starts steps that count no tests in another process. Gives the way to wait for them and print their output. */
function startAside(names) {
  const log = join(scratch, "aside.log");
  const output = openSync(log, "w");
  const child = spawn(process.execPath, ["scripts/test.mjs", ...names], { stdio: ["ignore", output, output] });
  const exited = once(child, "exit");
  return async () => {
    const [status] = await exited;
    const [own] = readFileSync(log, "utf8").split("\n==> summary");
    console.log(own);
    return { name: names.join(", "), passed: 0, failed: status === 0 ? 0 : 1 };
  };
}

async function runSteps(steps) {
  const aside = steps.includes("browser") ? steps.filter((name) => BESIDE_THE_BROWSER.includes(name)) : [];
  const results = [];
  for (const name of steps.filter((step) => !aside.includes(step))) {
    const finishAside = name === "browser" && aside.length > 0 ? startAside(aside) : undefined;
    results.push(runStep(name));
    if (finishAside) results.push(await finishAside());
  }
  say("summary");
  for (const { name, failed, seconds } of results)
    console.log(
      `${name.padEnd(12)} ${(failed ? "FAILED" : "ok").padEnd(6)} ${seconds === undefined ? "beside the browser" : `${seconds.toFixed(0)} s`}`,
    );
  const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
  return { passed: total("passed"), failed: total("failed") };
}

async function main(asked) {
  const all = Object.keys(STEPS);
  const unknown = asked.find((name) => !all.includes(name));
  if (unknown) throw new Error(`There is no step "${unknown}". The steps: ${all.join(", ")}.`);
  const wanted = asked.some((name) => RUN_THE_BUILD.includes(name)) ? [...asked, "build"] : asked;
  const steps = all.filter((name) => asked.length === 0 || wanted.includes(name));
  await setUp(steps);
  return runSteps(steps);
}

const { passed, failed } = await main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  return { passed: 0, failed: 1 };
});
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
