/** What a repository says of the controllers themselves, in files that no unit need reach. */
import type { Rendering } from "@/lib/model/rendering";
import type { Scan } from "../parse/scan";
import type { Installation } from "../renderers/controller";
import { CONTROLLERS } from "../renderers/controllers";

export function findInstallation(scan: Scan): Installation {
  const found = CONTROLLERS.flatMap((controller) => controller.findInstallation?.(scan) ?? []);
  return {
    clusters: found.flatMap(({ clusters }) => clusters),
    plugins: Object.fromEntries(found.flatMap(({ plugins }) => Object.entries(plugins))),
  };
}

export function findSettings(
  scan: Scan,
  isPassedOver: (file: string) => boolean,
): Pick<Rendering, "settings" | "settingCharts"> {
  const found = CONTROLLERS.flatMap((controller) => controller.findSettings?.(scan, isPassedOver) ?? []);
  return {
    settings: found.flatMap(({ settings }) => settings),
    settingCharts: found.flatMap(({ settingCharts }) => settingCharts ?? []),
  };
}
