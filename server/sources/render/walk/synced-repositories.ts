import { repositoryKey } from "@/server/base/network/network-policy";
import type { LiveDefinitions } from "../model/live-definitions";
import { CONTROLLERS } from "../renderers/controllers";

/** The repositories that some controller has read, by the keys of the network policy. */
export function syncedRepositories(live: LiveDefinitions, hasTenants = false): Set<string> {
  const urls = new Set(CONTROLLERS.flatMap((controller) => controller.syncedUrls(live, hasTenants)));
  return new Set([...urls].flatMap((url) => repositoryKey(url) ?? []));
}
