import { expect, test } from "vitest";
import { z } from "zod";
import { object } from "@/e2e/support/builders/manifests";
import { NAMING_RULES, objectsMadeFrom } from "./made-objects";

const path = String.raw`\w+(\.(\w+|\[\]|\*))+`;
const condition = z.string().regex(new RegExp(`^${path}(=\\w+)?$`));
const Rule = z.strictObject({
  kind: z.string(),
  names: z.array(z.string().regex(new RegExp(`^([a-z.-]|\\{${path}(\\|${path})*\\})+$`))).min(1),
  when: condition.optional(),
  unless: z.array(condition).optional(),
});

test("every naming rule has the documented shape", () => {
  expect(z.array(Rule).safeParse([...NAMING_RULES.values()].flat()).error).toBeUndefined();
});

const ZALANDO = "db.credentials.postgresql.acid.zalan.do";

test.each([
  ["postgresql.cnpg.io/Cluster", {}, ["db-ca", "db-app"]],
  [
    "postgresql.cnpg.io/Cluster",
    { enableSuperuserAccess: true, bootstrap: { initdb: { secret: { name: "own" } } } },
    ["db-ca", "db-superuser"],
  ],
  [
    "acid.zalan.do/postgresql",
    { users: { shop_owner: [] } },
    [`postgres.${ZALANDO}`, `standby.${ZALANDO}`, `shop-owner.${ZALANDO}`],
  ],
  ["postgres-operator.crunchydata.com/PostgresCluster", {}, ["db-pguser-db"]],
  [
    "postgres-operator.crunchydata.com/PostgresCluster",
    { users: [{ name: "a" }, { name: "b" }] },
    ["db-pguser-a", "db-pguser-b"],
  ],
  ["kafka.strimzi.io/Kafka", { clientsCa: { generateCertificateAuthority: false } }, ["db-cluster-ca-cert"]],
  ["external-secrets.io/ExternalSecret", { target: { name: "" } }, ["db"]],
  ["external-secrets.io/ExternalSecret", { target: { creationPolicy: "Merge" } }, []],
  ["cert-manager.io/Certificate", { secretName: 7 }, []],
])("%s with %j makes the Secrets %j", (key, spec, names) => {
  const made = objectsMadeFrom(key, object("v1", "Any", "db", { spec }));
  expect(made.filter(({ kind }) => kind === "Secret").map(({ name }) => name)).toEqual(names);
});
