import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Writes NAME.crt and NAME.key into the folder. With `names` it is a leaf, and without, an authority. */
export function issueCertificate(folder: string, name: string, { issuer = "", names = "" } = {}) {
  const openssl = (line: string) => execFileSync("openssl", line.split(" "), { cwd: folder, stdio: "pipe" });
  writeFileSync(join(folder, `${name}.ext`), names ? `subjectAltName=${names}` : "basicConstraints=critical,CA:TRUE");
  openssl(`ecparam -name prime256v1 -genkey -noout -out ${name}.key`);
  openssl(`req -new -key ${name}.key -subj /CN=${name} -out ${name}.csr`);
  const signer = issuer ? `-CA ${issuer}.crt -CAkey ${issuer}.key -CAcreateserial` : `-signkey ${name}.key`;
  openssl(`x509 -req -sha256 -days 2 -in ${name}.csr -extfile ${name}.ext ${signer} -out ${name}.crt`);
  const read = (ending: string) => readFileSync(join(folder, name + ending), "utf8");
  return { cert: read(".crt"), key: read(".key"), file: join(folder, `${name}.crt`) };
}
