import type { Config, KnownCluster, RootConfig } from "@/lib/model/config";
import type { KubeObject } from "@/lib/model/kube";
import type { KindKey, Ref } from "@/lib/model/ref";
import type { RenderedUnit, Rendering } from "@/lib/model/rendering";
import type { Memo } from "@/server/base/memo";
import type { Tenant } from "../fetch/tenant";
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
  /** With tenants and no cluster: the working folder's objects that say what each tenant may read. */
  declared?: LiveDefinitions;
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
  origin?: RenderedUnit["origin"];
}

export interface UnitRenderer {
  /** The namespace of a unit that gets one from nowhere else. */
  defaultNamespace: string;
  /** Renders the unit, once for each estate that holds it. May throw Unavailable or Broken. */
  render(unit: UnitInput): Promise<UnitContents>;
  /** A number above 0 puts the unit off while units with a lower one are left, which may hold what it needs. */
  delay?(unit: UnitInput): number;
}

export interface Tenancy {
  /** A unit with no tenant may read whatever the user may. */
  tenant?: Tenant;
  /** What binds a unit among its manifests, besides that unit's own bounds. */
  boundsOf(child: Ref): Tenant | undefined;
  /** On a server with tenants, whose share of the totals it uses. An administrator's unit has none. */
  share?: string;
  /** On a server with tenants, whether its manifests may name this object. */
  mayHold?(object: Ref): boolean;
}

export interface TenancyInput {
  live: LiveDefinitions;
  unit: PlacedManifest;
  hasWorkingFolder: boolean;
  context: Pick<RenderContext, "config" | "clusters" | "destinations" | "declared">;
  /** That of the unit whose manifests hold this one. */
  holder?: Tenancy;
  /** The holder's bounds, where they pass to this unit. */
  inherited?: Tenant;
}

/** What a repository says of a controller's installation, outside any unit. */
export interface Installation {
  /** The destinations that it registers. */
  clusters: KnownCluster[];
  plugins: Config["plugins"];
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
  /** The folders that a unit applies. */
  pathsOf(unit: KubeObject): string[];
  findInstallation?(scan: Scan): Installation;
  /** The controller's settings in the files that are not passed over. */
  findSettings?(scan: Scan, isPassedOver: (file: string) => boolean): Pick<Rendering, "settings" | "settingCharts">;
  /** The destinations that the units show to be the home cluster under another name. */
  homeAliases?(units: readonly RenderedUnit[], known: readonly KnownCluster[]): KnownCluster[];
  /** The API groups that must have been served for these units to start at all. */
  groupsAtStart?(units: readonly RenderedUnit[]): string[];
  /** What one of its units may read. */
  tenancyOf(input: TenancyInput): Tenancy;
  /** The URLs that the controller has read from. A spec alone proves nothing, since anyone may name any URL. */
  syncedUrls(live: LiveDefinitions, hasTenants: boolean): string[];
  /** The kinds that `tenancyOf` looks for among what is declared. */
  boundingKinds: readonly KindKey[];
  /** A value that changes when a live object's status changes what a tenant may read. */
  accessStateOf?(object: KubeObject): unknown;
}
