import { Command } from "commander";
import { description, version } from "@/package.json";
import { addBaseline } from "./baseline";
import { addCheck } from "./check";
import { addDemo } from "./demo";
import { addDiff } from "./diff";
import { addDoctor } from "./doctor";
import { addFix } from "./fix";
import { addInit } from "./init";
import { asKubectlPlugin, isKubectlPlugin } from "./kubectl-plugin";
import { addPlan } from "./plan";
import { addRbac } from "./rbac";
import { addRehearse } from "./rehearse";
import { addServe } from "./serve";
import { addSnapshot } from "./snapshot";
import { addWait } from "./wait";

/** Each command imports what it runs only when it runs, so that all of them start fast. */
const COMMANDS = [
  addServe,
  addDemo,
  addInit,
  addCheck,
  addWait,
  addPlan,
  addRehearse,
  addDiff,
  addFix,
  addBaseline,
  addSnapshot,
  addRbac,
  addDoctor,
];

const CLOSING_HELP = `
Start here:
  wavegate demo       see it on a bundled example
  wavegate serve      watch the current kubeconfig context
  wavegate check .    would this repository come up on a fresh cluster?
  wavegate init       a wavegate.yaml with its roots, to start from
  wavegate doctor     what is missing here, and how to get it

Exit status: 0, nothing at --fail-on or above; 1, something is; 2, could not run.`;

export function createProgram(): Command {
  const program = new Command("wavegate")
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText("after", CLOSING_HELP);
  if (isKubectlPlugin) asKubectlPlugin(program);
  for (const add of COMMANDS) add(program);
  return program;
}
