import { DEFAULT_CONFIG } from "@/lib/model/config";

export const NO_INPUT = { clusters: new Map(), config: DEFAULT_CONFIG };
