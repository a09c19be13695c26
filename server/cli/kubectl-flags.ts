/** kubectl's flags for choosing a cluster and a user. Each stands for a field of the kubeconfig. */
import { type Command, Option } from "commander";
import type { Overrides } from "@/server/sources/cluster/kubeconfig";
import { repeated } from "./flag-values";

const FLAGS: [flag: string, entry: keyof Overrides, field?: string][] = [
  ["--cluster <name>", "context"],
  ["--user <name>", "context"],
  ["-s, --server <url>", "cluster"],
  ["--certificate-authority <file>", "cluster"],
  ["--tls-server-name <name>", "cluster"],
  ["--insecure-skip-tls-verify", "cluster"],
  ["--token <token>", "user"],
  ["--client-certificate <file>", "user"],
  ["--client-key <file>", "user"],
  ["--as <user>", "user"],
  ["--as-uid <uid>", "user"],
  ["--as-group <group>", "user", "as-groups"],
];

const HELP = `
kubectl's --as, --as-group, --cluster, --user, --server, --token and certificate flags apply to the first context.`;

export function withKubectlFlags(command: Command): Command {
  for (const [flag] of FLAGS) {
    const option = new Option(flag).hideHelp().conflicts("snapshot");
    if (option.name() === "as-group") option.argParser(repeated);
    if (!command.options.some(({ long }) => long === option.long)) command.addOption(option);
  }
  return command.addHelpText("after", HELP);
}

export function overridesIn(flags: object): Overrides | undefined {
  let overrides: Overrides | undefined;
  for (const [flag, entry, field] of FLAGS) {
    const option = new Option(flag);
    const value: unknown = Reflect.get(flags, option.attributeName());
    if (value) overrides = { ...overrides, [entry]: { ...overrides?.[entry], [field ?? option.name()]: value } };
  }
  return overrides;
}
