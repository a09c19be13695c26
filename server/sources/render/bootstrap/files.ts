import { byIdentity } from "@/lib/base/collections";
import { unlessBroken } from "@/server/base/source-errors";
import type { Scan } from "../parse/scan";
import { baseName } from "@/server/base/files/tree";

export const HELMFILE = /helmfile.*\.ya?ml(\.gotmpl)?$/;
export const SCRIPT = /(\.(sh|bash|ps1|just|mk)|justfile|Makefile|Taskfile\.ya?ml)$/i;
export const TERRAFORM = /\.(tf|tofu)$/;

const PASSED_OVER = /^(node_modules|vendor|\.terraform|\.venv|\.?archive|examples?|tests?|testdata|fixtures|e2e)$/;

export const isPassedOver = (file: string) => file.split("/").some((name) => PASSED_OVER.test(name));

/** Every file of the working folder that could belong to a bootstrap step. */
export const repositoryFiles = byIdentity(
  ({ tree }: Scan): readonly string[] =>
    unlessBroken(() => tree.filesBelow("", (folder) => PASSED_OVER.test(baseName(folder)))) ?? [],
);
