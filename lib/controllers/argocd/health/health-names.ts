import type { Health } from "@/lib/model/health";

const HEALTHS: readonly unknown[] = ["Healthy", "Progressing", "Degraded", "Suspended", "Missing", "Unknown"];

export function isHealth(value: unknown): value is Health {
  return HEALTHS.includes(value);
}
