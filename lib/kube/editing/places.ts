import type { UnreadPart } from "@/lib/model/rendering";

const PLACES: Record<UnreadPart["type"], string> = {
  chart: "the remote chart",
  git: "the repository",
  oci: "the OCI artifact",
  url: "the URL",
  plugin: "the plugin",
  path: "the path",
  generator: "the generator",
};

/** Completes "X comes from …", for a file that was read but is not in the working folder. */
export function otherPlace(repository: string, chart: string | undefined): string {
  return chart ? `the remote chart ${chart}, of ${repository}` : `another repository, ${repository}`;
}

/** Completes "X comes from …". */
export function unreadPlace({ type, name }: UnreadPart): string {
  return `${PLACES[type]} ${name}, which was not read`;
}
