import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { loadYaml } from "@/lib/base/yaml/documents";
import { fieldsAt, itemsAt, textAt } from "@/lib/model/kube";
import { basicAuthorization } from "@/server/base/network/download";
import { withoutLastSlashes } from "@/server/base/network/git-url";
import { runProgram } from "@/server/base/run-program";
import { credentialEnvironment } from "@/server/sources/git/git";

function helmConfigFolder(): string {
  const { HELM_CONFIG_HOME, XDG_CONFIG_HOME, APPDATA } = process.env;
  const standard = process.platform === "darwin" ? join(homedir(), "Library/Preferences") : join(homedir(), ".config");
  return HELM_CONFIG_HOME || join(XDG_CONFIG_HOME || APPDATA || standard, "helm");
}

function readSettings(path: string): unknown {
  try {
    return loadYaml(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

/** The repository that `helm repo add` stored under this URL, or under the name in `@name` or `alias:name`. */
export function storedHelmRepository(repository: string): { url: string; authorization?: string } | undefined {
  const path = process.env.HELM_REPOSITORY_CONFIG || join(helmConfigFolder(), "repositories.yaml");
  const alias = /^(?:@|alias:)(.+)/.exec(repository)?.[1];
  const plain = (url = "") => withoutLastSlashes(url);
  const entry = itemsAt(readSettings(path), "repositories").find((item) =>
    alias ? item.name === alias : plain(textAt(item, "url")) === plain(repository),
  );
  if (!entry) return undefined;
  const user = textAt(entry, "username");
  const authorization = user ? basicAuthorization(user, textAt(entry, "password") ?? "") : undefined;
  return { url: textAt(entry, "url") ?? "", authorization };
}

export interface RegistryLogin {
  authorization?: string;
  /** A refresh token, which the registry's token service exchanges. */
  identityToken?: string;
}

async function askHelper(helper: string, host: string): Promise<RegistryLogin | undefined> {
  try {
    const options = { input: host, env: credentialEnvironment(), timeoutMs: 20_000 };
    const answer: unknown = JSON.parse(
      (await runProgram(`docker-credential-${helper}`, ["get"], options)).stdout.toString(),
    );
    const [user = "", secret = ""] = [textAt(answer, "Username"), textAt(answer, "Secret")];
    return user === "<token>" ? { identityToken: secret } : { authorization: basicAuthorization(user, secret) };
  } catch {
    return undefined;
  }
}

/** What `helm registry login` or `docker login` stored for a registry. */
export async function registryLogin(host: string): Promise<RegistryLogin | undefined> {
  const key = host === "registry-1.docker.io" ? "https://index.docker.io/v1/" : host;
  const files = [
    process.env.HELM_REGISTRY_CONFIG || join(helmConfigFolder(), "registry/config.json"),
    join(process.env.DOCKER_CONFIG || join(homedir(), ".docker"), "config.json"),
  ];
  for (const settings of files.map(readSettings)) {
    const entry = fieldsAt(settings, "auths", key) ?? fieldsAt(settings, "auths", `https://${host}`);
    const [auth, identityToken] = [textAt(entry, "auth"), textAt(entry, "identitytoken")];
    if (auth || identityToken) return { authorization: auth && `Basic ${auth}`, identityToken };
    const helper = textAt(settings, "credHelpers", key) ?? (entry && textAt(settings, "credsStore"));
    const answer = helper && (await askHelper(helper, key));
    if (answer) return answer;
  }
  return undefined;
}
