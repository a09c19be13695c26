import { findProgram, runProgram } from "@/server/base/run-program";
import type { Diagnosis } from "./diagnosis";

interface Program {
  name: string;
  versionArgs: string[];
  /** What cannot be done without it. */
  neededFor: string;
  isRequired?: boolean;
  /** Does its job when it is absent. */
  substitute?: string;
  page: string;
  /** By package manager. */
  packages: Record<string, string>;
}

const PROGRAMS: Program[] = [
  {
    name: "git",
    versionArgs: ["--version"],
    neededFor: "remote repositories and revisions",
    isRequired: true,
    page: "https://git-scm.com/downloads",
    packages: { brew: "git", "apt-get": "git", dnf: "git", winget: "Git.Git" },
  },
  {
    name: "helm",
    versionArgs: ["version", "--short"],
    neededFor: "charts",
    page: "https://helm.sh/docs/intro/install/",
    packages: { brew: "helm", dnf: "helm", winget: "Helm.Helm" },
  },
  {
    name: "kustomize",
    versionArgs: ["version"],
    neededFor: "kustomizations",
    substitute: "kubectl",
    page: "https://kubectl.docs.kubernetes.io/installation/kustomize/",
    packages: { brew: "kustomize", winget: "Kubernetes.kustomize" },
  },
  {
    name: "jsonnet",
    versionArgs: ["--version"],
    neededFor: "Jsonnet sources",
    page: "https://github.com/google/go-jsonnet/releases",
    packages: { brew: "go-jsonnet", "apt-get": "jsonnet" },
  },
];

function howToGet({ packages, page }: Program): string {
  const [manager, name] = Object.entries(packages).find(([each]) => findProgram(each)) ?? [];
  return manager ? `Run \`${manager} install ${name}\`, or see ${page}` : `Get it from ${page}`;
}

async function examine(program: Program, isWanted: boolean): Promise<Diagnosis> {
  const { name: subject, versionArgs, neededFor, substitute, isRequired } = program;
  const path = findProgram(subject);
  if (!path && substitute && findProgram(substitute))
    return { state: "ok", subject, found: `Not on PATH; the one inside ${substitute} is used.` };
  const remedy = howToGet(program);
  if (!path) {
    const found = `Not on PATH. ${isWanted ? "This estate needs it for its" : "It is needed for"} ${neededFor}.`;
    return { state: isRequired || isWanted ? "missing" : "note", subject, found, remedy };
  }
  const answer = await runProgram(subject, versionArgs, { timeoutMs: 20_000 }).catch(() => undefined);
  if (!answer?.ok) return { state: "missing", subject, found: `${path} does not run.`, remedy };
  const [version = "unknown version"] = /\d+\.\d+(\.\d+)?/.exec(answer.stdout.toString()) ?? [];
  return { state: "ok", subject, found: `${version}, at ${path}` };
}

/** Whether a source is unresolved for want of this program, or of any. */
export const lacksProgram = (reason: string, name = "") => reason.includes(`${name} is not installed`);

/** `reasons`: why the estate's sources are unresolved. */
export function examinePrograms(reasons: readonly string[]): Promise<Diagnosis[]> {
  const isWanted = ({ name }: Program) => reasons.some((reason) => lacksProgram(reason, name));
  return Promise.all(PROGRAMS.map((program) => examine(program, isWanted(program))));
}
