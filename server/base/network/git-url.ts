export interface GitUrl {
  /** The URL as it was written, which git is given. */
  text: string;
  /** The URL without credentials. */
  shown: string;
  scheme: string;
  /** The user's name, with the password if there is one. */
  user: string;
  hostname: string;
  port: string;
  /** A name that is the same for every spelling of one repository. */
  identity: string;
}

const WITH_SCHEME =
  /^(https?|ssh|git|git\+ssh):\/\/(?:([\w.~%!$&'()*+,;=:-]*)@)?([^/:@]+|\[[\da-f:]+\])(?::(\d+))?(\/.*)?$/i;
const SCP_LIKE = /^(?:(\w[\w.-]*)@)?([^/:@]{2,}):(?!:|\/\/)(.+)$/;
const HOSTNAME = /^([a-z\d][\w.-]*|\[[\da-f:]+\])$/i;
const MAX_LENGTH = 2048;
const DEFAULT_PORTS: Record<string, string> = { https: "443", http: "80", git: "9418" };

/** Removes the user and password, and the query, from anything that looks like a URL. */
export function withoutCredentials(url: string): string {
  return url.replace(/^([\w+]+:\/\/)(?!git@).*@(?!sha256:)/s, "$1").replace(/\?(?!(ref|version)=[\w./-]*$).*/s, "");
}

export function withoutLastSlashes(url: string): string {
  return url.replace(/(?<!\/)\/+$/, "");
}

/** Outside HTTP, git decodes a URL before it looks for the host, and takes "@[host]" for it wherever that stands. */
function mayHideHost(scheme: string, user: string, path: string): boolean {
  return !/^http/i.test(scheme) && (user.includes("%") || /\[|%5b/i.test(path));
}

/** Gives undefined unless the text names a network repository: never an option, a local path or a remote helper. */
export function parseGitUrl(text: string): GitUrl | undefined {
  if (text.length > MAX_LENGTH || /[^\x21-\x7e]|[\\?#]/.test(text)) return undefined;
  const full = WITH_SCHEME.exec(text);
  const short = full ? null : SCP_LIKE.exec(text);
  const [scheme = "ssh", user = "", hostname = "", port, path = ""] = full
    ? full.slice(1)
    : [undefined, short?.[1], short?.[2], undefined, short?.[3]];
  if (!HOSTNAME.test(hostname) || /^(-|%2d)/i.test(user) || path.startsWith("-")) return undefined;
  if (mayHideHost(scheme, user, path)) return undefined;
  if (/(^|\/)(\.|%2e){1,2}(\/|$)|%2f/i.test(path) || (short && /^(file|ext|fd)$/i.test(hostname))) return undefined;
  const name = path
    .replace(/%([2-7][\da-f])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\/+/g, "/")
    .replace(/^\/|(\.git)?\/?$/gi, "");
  return {
    text,
    shown: withoutCredentials(text),
    scheme: scheme.toLowerCase(),
    user,
    hostname: hostname.toLowerCase(),
    port: port ?? DEFAULT_PORTS[scheme.toLowerCase()] ?? "22",
    identity: `${hostname}/${name}`
      .toLowerCase()
      .replace(/^ssh\.(github\.com)/, "$1")
      .replace(/^ssh\.(dev\.azure\.com)\/v3\/([^/]+\/[^/]+)/, "$1/$2/_git"),
  };
}

/** A name to compare URLs by, also those that are no Git URL, such as a chart repository's or a local remote. */
export function repositoryIdentity(url: string): string {
  const text = withoutCredentials(url.trim().slice(0, MAX_LENGTH)).replace(/^oci:\/\//, "");
  return (
    (parseGitUrl(text) ?? parseGitUrl(`https://${text}`))?.identity ?? withoutLastSlashes(text).replace(/\.git$/, "")
  );
}

/** Hosts that serve one repository under another path for each protocol. */
const OTHER_PATHS: [RegExp, string][] = [
  // Bitbucket Data Center puts `scm`, after any context path, in its HTTP addresses alone.
  [/^(?!git(?:hub|lab)\.)([^/]+)(?:\/[^/]+)?\/scm(\/[^/]+\/[^/]+)$/, "$1$2"],
  [/^altssh\.(gitlab\.com|bitbucket\.org)\//, "$1/"],
  [/^vs-ssh\.visualstudio\.com\/v3\/([^/]+\/[^/]+)/, "dev.azure.com/$1/_git"],
  [/^([^./]+)\.visualstudio\.com(?:\/defaultcollection)?\//, "dev.azure.com/$1/"],
];

/** A looser name, by which a URL is matched with a clone on this machine. It must never decide what may be fetched. */
export function cloneIdentity(url: string): string {
  return OTHER_PATHS.reduce((name, [pattern, usual]) => name.replace(pattern, usual), repositoryIdentity(url));
}
