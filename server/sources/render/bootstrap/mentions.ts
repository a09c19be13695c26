import { posix } from "node:path";
import { byIdentity } from "@/lib/base/collections";
import type { Source } from "@/lib/model/ref";
import type { Scan } from "../parse/scan";
import { baseName, parentPath } from "@/server/base/files/tree";
import { HELMFILE, repositoryFiles, SCRIPT, TERRAFORM } from "./files";

/** A line of a script, helmfile or Terraform file that lies in or beside a statement that installs something. */
export interface Mention {
  source: Source;
  /** The lines around it. */
  context: string;
  /** Words that may be an object's name. */
  words: string[];
  /** Words that may be an operator, a chart, an API group, or a path in the repository. */
  installs: string[];
}

/** Templates, playbooks and machine configuration count where their path says that they set a cluster up. */
const SETUP_FILE = /(bootstrap|setup|install|ansible|playbook|talos|cloud-init).*\.(ya?ml|j2|tm?pl|tftpl|gotmpl|py)$/i;
const INSTALLS = /\b(apply|create|install|upgrade|chart|releases|kind|resources?|\w*manifests?|src|definition)\b/i;
const ONLY_LOOKS = /\b(echo|printf|get|describe|logs|wait|rollout|delete|diff|reconcile|uninstall|port-forward)\b/;
const CHANGES = /\b(apply|create|install|upgrade)\b/;
const APPLIES =
  /\b(kubectl|oc|helm)\b.*\b(apply|create|install|upgrade)\b|(kubectl|kubernetes)_manifest|kustomization_/;
const NAMES_A_PACKAGE = /\b(install|upgrade|chart|crds?)\b|https?:\/\/|oci:\/\//i;
const LINES_AROUND = 5;
const LONGEST_FILE = 200_000;
const LONGEST_LINE = 2000;

const isProgram = (file: string) => [SCRIPT, HELMFILE, TERRAFORM, SETUP_FILE].some((pattern) => pattern.test(file));
const namesIn = (text: string) => text.match(/[a-z0-9][a-z0-9.-]*[a-z0-9]/g) ?? [];
const withoutEndings = (word: string) => word.replace(/(\.(sops|enc|ya?ml|json|j2|tm?pl|env))+$/, "");

/** The paths on a line, both from the repository's root and from the file's own folder. */
function pathsIn(line: string, file: string): string[] {
  return (line.replace(/\S+:\/\/\S+/g, "").match(/[\w.-]+(\/[\w.-]*)+/g) ?? []).flatMap((word) => {
    const paths = [word, word.replace(/^[\w.]+\/(\.\.\/)*/, ""), `./${parentPath(file)}/${word}`];
    return paths.map((path) => posix.normalize(path).replace(/\/$/, ""));
  });
}

function mentionsIn(file: string, text: string): Mention[] {
  const lines = text.split("\n").map((line) => line.slice(0, LONGEST_LINE).replace(/(^|\s)#.*/, ""));
  return lines.flatMap((line, index) => {
    if (line.trim() === "" || (ONLY_LOOKS.test(line) && !CHANGES.test(line))) return [];
    const context = lines.slice(Math.max(0, index - LINES_AROUND), index + LINES_AROUND + 1).join("\n");
    if (!INSTALLS.test(context)) return [];
    const words = namesIn(line).map(withoutEndings);
    const statement = lines[index - 1]?.trimEnd().endsWith("\\") ? `${lines[index - 1]}${line}` : line;
    const isRelease = HELMFILE.test(file) && /^[\s-]*name:/.test(line);
    const packages = isRelease || NAMES_A_PACKAGE.test(statement) ? words : [];
    const paths = APPLIES.test(context) ? pathsIn(line, file) : [];
    // A folder or a script is often named for the operator that it installs.
    const namesakes = [...paths, ...(APPLIES.test(line) ? [file.replace(/\.\w+$/, "")] : [])].map(baseName);
    const installs = [...packages, ...paths, ...namesakes.map((name) => name.replace(/^(install|setup)-/, ""))];
    return [{ source: { file, line: index + 1 }, context, words, installs }];
  });
}

/** These files are matched as text, and never run. */
export const mentionsOf = byIdentity((scan: Scan): readonly Mention[] =>
  repositoryFiles(scan)
    .filter(isProgram)
    .flatMap((file) => {
      const text = scan.text(file);
      return text.length > LONGEST_FILE ? [] : mentionsIn(file, text);
    }),
);
