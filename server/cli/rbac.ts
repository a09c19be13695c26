import { type Command, InvalidArgumentError, Option } from "commander";
import { oneLine } from "@/lib/base/escape";
import { HOME_CLUSTER } from "@/lib/model/ref";
import type { Grantee, ROLE_FORMATS } from "@/server/features/rbac/roles";
import { emit, type OutputFlags, outputOption, tell } from "./output";
import { type SourceFlags, sourceOptions, withSourceFlags } from "./source-flags";

interface RbacFlags extends SourceFlags, OutputFlags {
  format: keyof typeof ROLE_FORMATS;
  serviceAccount: Grantee["account"];
  name?: string;
  cluster: string;
}

const EXAMPLES = `
Examples:
  wavegate rbac | kubectl apply -f -          for the estate of the current context
  wavegate rbac . --cluster prod-eu           for one destination of this repository
  wavegate rbac --format helm > rbac.yaml     as values for the Helm chart`;

function serviceAccount(value: string): Grantee["account"] {
  const [, namespace, name] = /^([a-z0-9-]+)[/:]([a-z0-9.-]+)$/.exec(value) ?? [];
  if (!namespace || !name) throw new InvalidArgumentError("It must be like NAMESPACE/NAME.");
  return { namespace, name };
}

export function addRbac(program: Command): void {
  const command = program
    .command("rbac")
    .description("print the least role that Wavegate needs for an estate: read-only, no Secrets")
    .argument("[repo]", "a working folder")
    .addOption(
      new Option("-f, --format <format>", "manifests, or values for the chart")
        .choices(["yaml", "helm"])
        .default("yaml"),
    )
    .addOption(
      new Option("--service-account <namespace/name>", "who gets the role")
        .argParser(serviceAccount)
        .default(serviceAccount("wavegate/wavegate"), "wavegate/wavegate"),
    )
    .option("--name <name>", "of the role and its binding (default: that of the ServiceAccount)")
    .option("--cluster <name>", "the destination that the role is for", HOME_CLUSTER)
    .addOption(outputOption());
  withSourceFlags(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(repo: string | undefined, flags: RbacFlags): Promise<void> {
  const [{ loadEstates }, { neededReads }, { caveats }, { ROLE_FORMATS }] = await Promise.all([
    import("@/server/engine/load-estates"),
    import("@/server/features/rbac/needed-reads"),
    import("@/server/features/rbac/caveats"),
    import("@/server/features/rbac/roles"),
  ]);
  // Here `--cluster` names a destination, where other commands take it as kubectl does.
  const source = { ...flags, cluster: undefined };
  const estates = await loadEstates(sourceOptions(repo, source, "default"));
  const byCluster = neededReads(estates);
  const reads = byCluster.get(flags.cluster);
  const others = [...byCluster.keys()].filter((id) => id !== flags.cluster).join(", ");
  if (!reads) throw new Error(`The estate has no destination "${flags.cluster}". It has: ${others}.`);

  const { serviceAccount: account, name = account.name, namespace: namespaces } = flags;
  await emit(ROLE_FORMATS[flags.format](reads, { name, account, namespaces }), flags);

  for (const caveat of caveats(estates, reads)) tell(caveat);
  if (others) tell(oneLine(`note: Each other destination needs its own role, through --cluster: ${others}.`));
}
