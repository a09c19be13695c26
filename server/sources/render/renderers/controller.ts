import type { Config, KnownCluster, RootConfig } from "@/lib/model/config";
import type { KubeObject } from "@/lib/model/kube";
import type { KindKey } from "@/lib/model/ref";
import type { Memo } from "@/server/base/memo";
import type { Contents } from "../model/contents";
import type { LiveDefinitions } from "../model/live-definitions";
import type { PlacedManifest } from "../model/placed-manifest";
import type { RenderOptions } from "../options";
import type { Scan } from "../parse/scan";
import type { ToolContext } from "./tools/tool-context";

/** What a controller's renderer knows besides the unit. */
export interface RenderContext extends ToolContext, Pick<RenderOptions, "pluginManifests" | "revision"> {
  config: Config;
  /** The clusters of the config, then those that the repository registers. */
  clusters: readonly KnownCluster[];
  live: LiveDefinitions;
  /** The memo ends with this render. */
  memo: Memo;
}

export interface UnitInput extends PlacedManifest {
  context: RenderContext;
  /** The unit as its cluster has it, with its status. */
  live?: KubeObject;
  /** Objects of a kind that the root, the units rendered so far and the clusters hold. Git's come first. */
  objectsOf(kind: KindKey): readonly PlacedManifest[];
}

export interface UnitContents extends Contents {
  /** Where the unit's manifests go. Default: the unit's own cluster, and no namespace. */
  destination?: { cluster: string; namespace?: string };
  revision?: string;
  newerRevision?: string;
}

export interface UnitRenderer {
  /** The namespace of a unit that gets one from nowhere else. */
  defaultNamespace: string;
  /** Renders the unit, once for each estate that holds it. May throw Unavailable or Broken. */
  render(unit: UnitInput): Promise<UnitContents>;
  /** A number above 0 puts the unit off while units with a lower one are left, which may hold what it needs. */
  delay?(unit: UnitInput): number;
}

/** How one GitOps controller's units are found and rendered. */
export interface ControllerRenderer {
  renderers: Readonly<Record<KindKey, UnitRenderer>>;
  /** Whether a file's text may define a unit. Called for every file, so it must be quick. */
  mentionsUnits(text: string): boolean;
  /** Whether a unit lacks what the API server requires, and so can only be a patch for another. */
  isPatch(unit: KubeObject): boolean;
  /**
   * Entry folders that the controller's conventions give away, from the YAML and JSON files below `folder`. Where
   * there are any, no other unit of this controller is taken for a root.
   */
  findRoots?(scan: Scan, files: readonly string[], folder: string): string[];
  /** Reads a root in the controller's own way, or declines. `root.path` is a path in the working tree. */
  readRoot?(context: RenderContext, scan: Scan, root: RootConfig): Promise<Contents | undefined>;
}
