import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import tls from "node:tls";
import { byIdentity, uniqueBy } from "@/lib/base/collections";
import type { Environment } from "../environment";

/** Where the Linux distributions keep their authorities. */
const BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
const FOLDERS = ["/etc/ssl/certs", "/etc/pki/tls/certs"];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

function orNothing(read: () => string[] | null): string[] {
  try {
    return read() ?? [];
  } catch {
    return [];
  }
}

/** The authorities that a Go program trusts on this machine, and those that Node does. */
export const systemAuthorities = byIdentity((env: Environment): string[] => {
  const folders = env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(delimiter) : FOLDERS;
  const files = [
    ...(env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : BUNDLES),
    ...folders.flatMap((folder) => orNothing(() => readdirSync(folder)).map((name) => join(folder, name))),
    ...(env.NODE_EXTRA_CA_CERTS ? [env.NODE_EXTRA_CA_CERTS] : []),
  ];
  // From Node 22.15, this reads the keychain of macOS and the store of Windows.
  const { getCACertificates } = tls as { getCACertificates?: (store: "system") => string[] };
  const found = files.flatMap((file) => orNothing(() => readFileSync(file, "latin1").match(CERTIFICATE)));
  const all = [...found, ...(getCACertificates?.("system") ?? []), ...tls.rootCertificates];
  return uniqueBy(all, (pem) => pem.replace(/\s/g, ""));
});
