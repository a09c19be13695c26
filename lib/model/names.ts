import type { ReportedStatus } from "./health";
import type { Ref, Source } from "./ref";

/** "Certificate shop/web on prod". */
export function fullName({ kind, namespace, name, cluster }: Ref): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}${cluster ? ` on ${cluster}` : ""}`;
}

/** "apps/shop.yaml:12", with the repository when it is not the working folder. */
export function locationOf({ file, line, repository }: Source): string {
  return `${file}${line ? `:${line}` : ""}${repository ? ` in ${repository}` : ""}`;
}

/** "a, b and 3 more". */
export function listSome(names: string[], limit: number): string {
  const hidden = names.length - limit;
  return hidden > 1 ? `${names.slice(0, limit).join(", ")} and ${hidden} more` : names.join(", ");
}

/** "2027-03-31 18:00:05 UTC". */
export function timeText(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

/** "SyncError, Healthy, OutOfSync". */
export function reportedWords({ health, sync, error }: Pick<ReportedStatus, "health" | "sync" | "error">): string {
  return [error, health, sync].filter(Boolean).join(", ");
}
