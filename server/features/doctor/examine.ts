import { analyze } from "@/lib/analysis/analyze";
import { scrub } from "@/lib/kube/redact/scrub";
import { UNLIMITED } from "@/lib/view/scope";
import { view } from "@/lib/view/view";
import { findContext } from "@/server/sources/cluster/kubeconfig";
import { loadEstates } from "@/server/engine/load-estates";
import type { SourceOptions } from "@/server/engine/options";
import type { Diagnosis } from "./diagnosis";
import { examineClusters, examineSources, examineUnits, RECONNECT } from "./estate";
import { examineInstallation } from "./installation";
import { examinePrograms } from "./programs";

const messageOf = (error: unknown) => scrub(error instanceof Error ? error.message : String(error));

/** Someone who named no cluster may only want to check repositories, so for them no kubeconfig is no fault. */
function examineKubeconfig({ cluster }: SourceOptions): Diagnosis | undefined {
  if (!cluster) return undefined;
  try {
    findContext(cluster.contexts?.[0], cluster.kubeconfig, process.env, cluster.overrides);
    return undefined;
  } catch (error) {
    const isAsked = Object.values(cluster).some(Boolean);
    return { state: isAsked ? "missing" : "note", subject: "kubeconfig", found: messageOf(error) };
  }
}

async function examineEstate(options: SourceOptions): Promise<{ diagnoses: Diagnosis[]; reasons?: string[] }> {
  const kubeconfig = examineKubeconfig(options);
  if (kubeconfig) return { diagnoses: [kubeconfig] };
  try {
    const estates = await loadEstates(options);
    const views = estates.map((estate) => view(analyze(estate), UNLIMITED));
    const unresolved = views.flatMap((each) => each.head().unresolved);
    const units = new Map(views.flatMap((each) => each.units().map(({ id, cluster }) => [id, cluster] as const)));
    const diagnoses = [
      ...examineClusters(estates[0]?.clusters ?? new Map(), [...units.values()], options.cluster?.namespaces),
      examineUnits(units.size, options.cluster !== undefined),
      ...(units.size > 0 || unresolved.length > 0 ? examineSources(unresolved) : []),
    ];
    return { diagnoses, reasons: unresolved.map(({ reason }) => reason) };
  } catch (error) {
    const found = messageOf(error);
    const remedy = found.includes("Cannot read the context") ? RECONNECT : undefined;
    return { diagnoses: [{ state: "missing", subject: remedy ? "cluster" : "estate", found, remedy }] };
  }
}

/** Reads the estate once, as `serve` would with these options, and says what it lacked. */
export async function examine(options: SourceOptions): Promise<Diagnosis[]> {
  const { diagnoses, reasons = [] } = await examineEstate(options);
  return [...(await examineInstallation(options)), ...(await examinePrograms(reasons)), ...diagnoses];
}
