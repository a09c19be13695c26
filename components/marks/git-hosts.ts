/** The web address of a line on each kind of Git host. */

/** The parts are encoded for a URL. With no commit, the host shows its default branch. */
interface Line {
  file: string;
  line?: number;
  commit?: string;
}

/** Hosts that serve only SSH, and where their pages are. */
const SSH_HOSTS: [RegExp, string][] = [
  [/^(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com\/v3\/([^/]+\/[^/]+)\//, "dev.azure.com/$1/_git/"],
  [/^(?:alt)?ssh\.(github\.com|gitlab\.com|bitbucket\.org)\//, "$1/"],
];

const BITBUCKET_SSH_PORT = "7999";

function fromSsh(remote: string): string | undefined {
  const [, host, port, path] = /^ssh:\/\/(?:[^@/]+@)?([^:/]+)(?::(\d+))?[:/](.*)/.exec(remote) ??
    /^[\w.-]+@([\w.-]+):()\/?(.*)/.exec(remote) ?? [undefined];
  if (!host) return undefined;
  const place = `${host}/${port === BITBUCKET_SSH_PORT ? "scm/" : ""}${path}`;
  return `https://${SSH_HOSTS.reduce((text, [ssh, web]) => text.replace(ssh, web), place)}`;
}

/** Addresses come from manifests, so nothing but http and https may become a link. */
export function homeOf(remote: string | undefined): string | undefined {
  const address = remote && (fromSsh(remote) ?? remote);
  if (!address || !/^https?:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const { origin, hostname, pathname } = new URL(address);
  const isInCluster = /\.svc(\.cluster\.local)?$/.test(hostname);
  return isInCluster ? undefined : origin + pathname.replace(/(\.git)?\/*$/, "");
}

/** Charts and plain files are served from web addresses too, and have no page for a line. */
export function looksLikeGit(remote: string): boolean {
  const onKnownHost = /^https?:\/\/(?:github\.com|bitbucket\.org|codeberg\.org)(?:\/[^/]+){2}\/?$/;
  const onGitLab = /^https?:\/\/gitlab\.com\/(?!api\/)(?!.*\/-\/)/;
  return (
    fromSsh(remote) !== undefined || [/\.git\/?$|\/_git\//, onKnownHost, onGitLab].some((form) => form.test(remote))
  );
}

export function lineAddress(home: string, { file, line, commit }: Line): string {
  const { hostname, pathname } = new URL(home);
  const anchor = (start: string) => (line ? `#${start}${line}` : "");
  if (pathname.includes("/_git/")) {
    const lines = line ? `&line=${line}&lineEnd=${line + 1}&lineStartColumn=1&lineEndColumn=1` : "";
    return `${home}?path=/${file}${commit ? `&version=GC${commit}` : ""}${lines}`;
  }
  const place = `${commit ?? "HEAD"}/${file}`;
  if (hostname === "bitbucket.org") return `${home}/src/${place}${anchor("lines-")}`;
  if (/codeberg|gitea|forgejo/.test(hostname)) return `${home}/src/commit/${place}${anchor("L")}`;
  const [, server, personal, owner, name] = /^(.*)\/scm\/(~?)([^/]+)\/([^/]+)$/.exec(home) ?? [];
  if (server && !hostname.includes("gitlab")) {
    const repository = `${server}/${personal ? "users" : "projects"}/${owner}/repos/${name}`;
    return `${repository}/browse/${file}${commit ? `?at=${commit}` : ""}${anchor("")}`;
  }
  // Only GitLab nests groups. Under a name that tells nothing, GitHub's form is the one that most hosts follow.
  const isGitLab = hostname.includes("gitlab") || pathname.split("/").length > 3;
  return `${home}/${isGitLab ? "-/blob" : "blob"}/${place}${anchor("L")}`;
}
