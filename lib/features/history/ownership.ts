import type { UnitSummary } from "@/lib/model/report";
import type { Owner, SyncRecord } from "./model";

export const ownerOf = ({ ref, project, namespace }: UnitSummary<unknown>): Owner => ({ ref, project, namespace });

/** Whether a record is of an earlier unit with this one's name. */
export function isOfFormer(
  { uid, from }: Pick<SyncRecord, "uid" | "from">,
  { instance }: UnitSummary<unknown>,
): boolean {
  if (!instance) return false;
  return uid !== undefined && instance.uid !== undefined ? uid !== instance.uid : from < (instance.createdAt ?? 0);
}
