import { argocd } from "../argocd/controller";
import { flux } from "../flux/controller";
import type { Controller } from "../model/controller";
import type { ControllerName } from "../model/unit";

export const CONTROLLERS: Record<ControllerName, Controller> = { argocd, flux };
