import type { Scope } from "./scope";

/** A sign-in that the viewer can end. One by token has no name. */
export interface Account {
  name?: string;
}

export interface Viewer {
  scope: Scope;
  /** It came with the wallboard token. */
  wallboardOnly?: boolean;
  account?: Account;
}

/** Carries the viewer to the pages and the API. The guard sets it on every request, whatever the client sent. */
export const VIEWER_HEADER = "x-wavegate-viewer";

export const viewerHeader = (viewer: Viewer | undefined) => (viewer ? encodeURIComponent(JSON.stringify(viewer)) : "");

export function viewerIn(headers: Pick<Headers, "get">): Viewer | undefined {
  const header = headers.get(VIEWER_HEADER);
  return header ? (JSON.parse(decodeURIComponent(header)) as Viewer) : undefined;
}
