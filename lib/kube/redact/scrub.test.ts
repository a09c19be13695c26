import fc from "fast-check";
import { expect, it } from "vitest";
import { scrub } from "./scrub";

it.each([
  ["clone https://bot:canary@git.example.com/a.git", "clone https://git.example.com/a.git"],
  ["https://canary@git.example.com/a.git", "https://git.example.com/a.git"],
  ["https://bot:can@ary@git.example.com/a.git", "https://git.example.com/a.git"],
  ["postgres://app:can/ary@db:5432/shop", "postgres://db:5432/shop"],
  ["app:canary@tcp(db:3306)/shop", "app:[redacted]@tcp(db:3306)/shop"],
  ["https://h.example/a?ref=v1&sig=canary", "https://h.example/a?ref=v1&sig=[redacted]"],
  ["https://hooks.slack.com/services/T0/B0/canary", "https://hooks.slack.com/services/[redacted]"],
  ["Authorization: Bearer canary", "Authorization: Bearer [redacted]"],
  ["sent Bearer canary-1 twice", "sent Bearer [redacted] twice"],
  ["DB_PASSWORD=canary user=app", "DB_PASSWORD=[redacted] user=app"],
  ['login with token="can ary" failed', "login with token=[redacted] failed"],
  ["bad password: canary given", "bad password: [redacted] given"],
  ["refused apiKey: canary-1 today", "refused apiKey: [redacted] today"],
  ["helm login --password canary --debug", "helm login --password [redacted] --debug"],
  [`ghp_${"a".repeat(36)}`, "[redacted]"],
  ["key -----BEGIN RSA PRIVATE KEY-----\ncanary\n-----END RSA PRIVATE KEY----- bad", "key [redacted] bad"],
  ['data[a]: Invalid value: "can\\"ary": must be base64', "data[a]: Invalid value: [redacted]: must be base64"],
  [
    'spec: Invalid value: core.PodSpec{Env:[]core.EnvVar{{Value:"can}ary"}}}: field is immutable',
    "spec: Invalid value: core.PodSpec[redacted]: field is immutable",
  ],
  [
    'error when applying patch:\n{"data":{"a":"canary"}}\nto:\nName: "a"',
    'error when applying patch:\n[redacted]\nto:\nName: "a"',
  ],
  ['cut short: {"data":{"a":"canary', "cut short: [redacted]"],
  [
    'pod updates may not change fields\n@@ -9,7 +9,7 @@\n- "Value": "canary",',
    "pod updates may not change fields\n[redacted]",
  ],
  ['data[tls.port]: Invalid value: "canary": bad', "data[tls.port]: Invalid value: [redacted]: bad"],
  ["env[0].value: Invalid value: 12345: bad", "env[0].value: Invalid value: [redacted]: bad"],
  ["Object: map[data:map[a:canary]] refused", "Object: [redacted] refused"],
  ["error found in #10 byte of ...|canary|..., bigger context", "error found in #10 byte of [redacted]"],
])("scrubs %j", (text, safe) => {
  expect(scrub(text)).toBe(safe);
  expect(scrub(safe)).toBe(safe);
});

it.each([
  'failed calling webhook "w.x.io": failed to call webhook: Post "https://hook.a.svc:443/v?timeout=10s": no endpoints available for service "hook"',
  'no matches for kind "ExternalSecret" in version "external-secrets.io/v1"',
  "waiting for healthy state of external-secrets.io/ExternalSecret/db-password and 2 more resources",
  'failed to get secret: secrets "db-password" not found',
  "cannot get token: connection refused",
  "Secret/shop/db-password: not found",
  "Secret db-password is absent",
  "the bearer token has expired; basic authentication is off",
  'Back-off pulling image "registry.example.com:5000/vault-token:1.2@sha256:0123456789abcdef"',
  "oci://registry.example.com:5000/charts/web@sha256:0123456789abcdef",
  "ssh://git@git.example.com/a.git",
  "git@git.example.com:a/b.git",
  "kubectl wait --for=jsonpath={.status.phase}=Succeeded csv/a",
  `kubectl patch installplan a --type merge -p '{"spec":{"approved":true}}'`,
  "spec.ports[0].port: Invalid value: 99999: must be between 1 and 65535",
  'spec.selector: Invalid value: {"matchLabels":{"app":"web"}}: field is immutable',
  'spec.selector: Invalid value: v1.LabelSelector{MatchLabels:map[string]string{"app":"web"}}: field is immutable',
  'status.storedVersions[0]: Invalid value: "v1beta2": must appear in spec.versions',
  `kubectl patch pod a -p '[{"op":"test","path":"/metadata/finalizers/0","value":"a.io/b"},{"op":"remove","path":"/metadata/finalizers/0"}]'`,
  "Applied revision: main@sha1:4f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
])("leaves %j", (text) => expect(scrub(text)).toBe(text));

it("finds a URL's password in any prose", () => {
  const prose = fc.stringMatching(/^[\w .,:;'"()-]{0,40}$/);
  const password = fc.stringMatching(/^[\w!$%&*+=~.:-]{0,20}$/);
  fc.assert(
    fc.property(prose, password, prose, (before, rest, after) => {
      expect(scrub(`${before} https://bot:canary${rest}@example.com/a ${after}`)).not.toContain("canary");
    }),
  );
});
