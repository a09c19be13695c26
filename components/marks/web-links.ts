import type { ReportHead, UnitSummary } from "@/lib/model/report";
import type { Source } from "@/lib/model/ref";

type Repository = { url?: string; revision?: string };

/** Addresses come from manifests, so nothing but http and https may become a link. */
function webAddress(text: string | undefined): URL | undefined {
  if (!text || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  return url.protocol === "https:" || url.protocol === "http:" ? url : undefined;
}

function homeOf(remote: string | undefined): URL | undefined {
  const url = remote
    ?.replace(/^ssh:\/\/(?:[^@/]+@)?([^:/]+)(?::\d+)?\//, "https://$1/")
    .replace(/^[\w.-]+@([\w.-]+):/, "https://$1/");
  return webAddress(url?.replace(/(\.git)?\/?$/, ""));
}

const encodePath = (path: string) => path.split("/").map(encodeURIComponent).join("/");

/** The line on its Git host. `repositories` are tried in turn: the unit's own, then the working folder's. */
export function sourceAddress(source: Source, repositories: (Repository | undefined)[]): string | undefined {
  const home = homeOf(source.repository ?? repositories.find((repository) => repository?.url)?.url);
  if (!home) return undefined;
  const known = repositories.find((repository) => repository?.revision && homeOf(repository.url)?.href === home.href);
  const revision = encodePath(known?.revision ?? "HEAD");
  const base = home.origin + home.pathname;
  const file = encodePath(source.file);
  const { line } = source;
  if (home.hostname === "bitbucket.org") return `${base}/src/${revision}/${file}${line ? `#lines-${line}` : ""}`;
  if (base.includes("/_git/")) return `${base}?path=/${file}${line ? `&line=${line}` : ""}`;
  const isGitea = /codeberg|gitea|forgejo/.test(home.hostname);
  const view = home.hostname.includes("gitlab") ? "-/blob" : isGitea ? "src" : "blob";
  return `${base}/${view}/${revision}/${file}${line ? `#L${line}` : ""}`;
}

export function argoCdAddress(argocd: ReportHead["argocd"], { ref }: Pick<UnitSummary, "ref">): string | undefined {
  const url = webAddress(argocd?.url);
  if (!url || ref.kind !== "Application") return undefined;
  const path = [ref.namespace, ref.name].flatMap((part) => (part ? encodeURIComponent(part) : [])).join("/");
  return `${url.origin}${url.pathname.replace(/\/$/, "")}/applications/${path}`;
}
