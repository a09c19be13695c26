import { argocd } from "./argocd/controller";
import { flux } from "./flux/controller";
import type { Controller } from "@/lib/model/controller";
import type { ControllerName } from "@/lib/model/unit";

export const CONTROLLERS: Record<ControllerName, Controller> = { argocd, flux };

export const ALL_CONTROLLERS: readonly Controller[] = Object.values(CONTROLLERS);
