import { KIND } from "@/lib/model/kinds";
import { type Message, say } from "@/lib/model/message";
import { kindKey, type Ref } from "@/lib/model/ref";

const KNOWN: [RegExp, string[]][] = [
  [/^pkg\.crossplane\.io\/(Provider|Function|Configuration)$/, ["Installed", "Healthy"]],
  [/^apiextensions\.crossplane\.io\/CompositeResourceDefinition$/, ["Established"]],
  [/^apiextensions\.k8s\.io\/CustomResourceDefinition$/, ["Established"]],
  [/^apiregistration\.k8s\.io\/APIService$/, ["Available"]],
  [/^olm\.operatorframework\.io\/ClusterExtension$/, ["Installed"]],
  [/^cert-manager\.io\/(Certificate|(Cluster)?Issuer)$/, ["Ready"]],
  [/^external-secrets\.io\/(ExternalSecret|(Cluster)?SecretStore)$/, ["Ready"]],
  [/^bitnami\.com\/SealedSecret$/, ["Synced"]],
];

/** Kinds whose readiness no condition of their own tells. */
const SILENT = /^[^.]*$|\.k8s\.io\/|^operators\.coreos\.com\/|\/(Cluster)?ProviderConfig$|\/Composition$/;

/** The conditions that are all true once an object of this kind is ready. */
export function readyConditionsOf(ref: Ref): { types: string[]; caution?: Message } | undefined {
  const key = kindKey(ref);
  const known = KNOWN.find(([pattern]) => pattern.test(key));
  if (known) return { types: known[1] };
  if (SILENT.test(key) || key === KIND.application || key === KIND.applicationSet) return undefined;
  return {
    types: ["Ready"],
    caution: say`The check assumes that a ${ref.kind} reports a Ready condition. If it does not, the sync waits for ever.`,
  };
}
