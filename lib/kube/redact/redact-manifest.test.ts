import { expect, it } from "vitest";
import { redactManifest } from "./redact-manifest";
import { HEALTH_KEY, LUA, PLANTED } from "@/e2e/support/planted-secrets";

it.each(Object.entries(PLANTED))("shows no secret of the %s", (_, object) => {
  expect(JSON.stringify(redactManifest({ ...object, status: undefined }))).not.toContain("canary");
});

it("shows a Secret's keys", () => {
  expect(redactManifest(PLANTED.secret)).toMatchObject({
    data: { a: "[redacted]" },
    stringData: { name: "[redacted]" },
  });
});

it("shows what bears on order and health", () => {
  const job = redactManifest(PLANTED.job);
  const [container] = job.spec.template.spec.containers;
  expect(job.metadata.annotations["argocd.argoproj.io/sync-wave"]).toBe("2");
  expect(container.command).toEqual([
    "sh",
    "-c",
    expect.stringContaining("kubectl -n ops wait --for=condition=Ready pod/a"),
  ]);
  expect(container.args.slice(0, 2)).toEqual(["--dsn=[redacted]", "--key"]);
  expect(container.env[1].valueFrom.secretKeyRef).toEqual({ name: "login", key: "password" });
  expect(redactManifest(PLANTED.settings).data[HEALTH_KEY]).toBe(LUA);
  expect(redactManifest(PLANTED.helmRelease).spec.values).toMatchObject({
    crds: { enabled: true },
    db: { url: "[redacted]" },
  });
});
