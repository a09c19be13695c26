import type { Scope } from "@/lib/view/scope";
import type { Audience } from "./access/audience";
import type { Engine } from "@/server/engine/engine";
import type { History } from "@/server/features/history/history";
import type { Feed, Shown } from "./feed";
import type { Jobs } from "./jobs/jobs";

export interface Services {
  engine: Engine;
  history?: History;
}

export interface Call extends Services {
  jobs: Jobs;
  request: Request;
  scope: Scope;
  optional(parameter: string): string | undefined;
  required(parameter: string): string;
  /** The live view for this viewer and `root`. */
  feed(): Feed;
  /** Reads what this viewer sees of `root`: now, or as it was `at`. For the past, `read` may be called again. */
  show(read: (shown: Shown) => object): Promise<object>;
}

export interface Route {
  path: string;
  audience: Audience;
  /** These three are for the OpenAPI file. A parameter that ends in "?" is optional. */
  summary: string;
  parameters?: string[];
  /** The name of a type in a views.ts, or a media type. */
  body: string;
  /** A Response, an object to send as JSON, or the bytes of that JSON. */
  answer(call: Call): object | Promise<object>;
}
