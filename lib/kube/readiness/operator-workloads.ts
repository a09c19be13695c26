import { byIdentity } from "@/lib/base/collections";
import type { LiveObject } from "@/lib/model/cluster";
import { KIND, SERVER_KINDS } from "@/lib/model/kinds";
import { itemsAt, textAt } from "@/lib/model/kube";
import type { ClusterReader } from "@/lib/model/live";
import { refOf, type Ref } from "@/lib/model/ref";
import { entryOfImage, imageNameOf } from "../catalog/operators";

/** An operator's id in the catalog, or else its name and the ends of its images' names. */
export interface OperatorSigns {
  id: string;
  images?: readonly string[];
}

const marksOf = byIdentity((workload: LiveObject) => {
  const containers = itemsAt(workload, "spec", "template", "spec", "containers");
  const images = containers.map((container) => imageNameOf(textAt(container, "image") ?? ""));
  return { images, entries: images.map((image) => entryOfImage(image)?.id) };
});

/** The live workloads of an operator. Mirrors rename images, so failing those, a name that holds its id counts. */
export function operatorWorkloads({ id, images = [] }: OperatorSigns, cluster: ClusterReader): Ref[] {
  const workloads = SERVER_KINDS.flatMap((kind) => cluster.list(kind));
  const byImage = workloads.filter((workload) => {
    const marks = marksOf(workload);
    return marks.entries.includes(id) || marks.images.some((image) => images.some((end) => image.endsWith(end)));
  });
  const isNamed = (workload: LiveObject) =>
    [workload.metadata.name, ...marksOf(workload).images].some((name) => name.includes(id));
  return (byImage.length > 0 ? byImage : workloads.filter(isNamed)).map((workload) => refOf(workload, cluster.id));
}

/** Whether Deployments were listed in every namespace, so that an operator which is not found is not there. */
export function seesAllWorkloads(cluster: ClusterReader): boolean {
  if (cluster.knows(KIND.deployment)) return true;
  const namespaces = cluster.list(KIND.namespace);
  return namespaces.length > 0 && namespaces.every(({ metadata }) => cluster.knows(KIND.deployment, metadata.name));
}
