// Writes docs/openapi.json from the table of routes and the types in each views.ts.
import { writeFileSync } from "node:fs";
import { format } from "prettier";
import { createGenerator } from "ts-json-schema-generator";
import type { Audience } from "@/server/http/access/audience";
import type { Route } from "@/server/http/route";
import { ROUTES } from "@/server/http/routes";

const FILE = "docs/openapi.json";

const PARAMETERS: Record<string, string> = {
  compact: "`true`: where it can, a change has `places` in place of `order`.",
  root: "One of the estate's `roots`. Default: the first.",
  at: "A recorded moment, as milliseconds since 1970 or an ISO 8601 time. Default: now.",
  id: "A unit's id, such as `Application/argocd/shop`.",
  unit: "A unit's id, such as `Application/argocd/shop`.",
  node: "The id of a node in that unit.",
  finding: "The id of a finding.",
  cluster: "Only units with this destination.",
  project: "Only units of this Argo CD project.",
  namespace: "Only units of this namespace.",
  label: "Only units with this label, as `key` or `key=value`.",
  slow: "Operators and how long each takes to be ready, such as `cert-manager=10m,keda=never`.",
  elapsed: "Milliseconds after the start of the simulation. Default: its end.",
  q: "Words to look for.",
  base: "A branch, tag or commit.",
  head: "A branch, tag or commit. Default: the working folder as it is.",
};

const AUDIENCES: Record<Audience, string> = {
  anyone: "Needs no sign-in.",
  wallboard: "Open to every viewer, and to the wallboard token.",
  viewers: "A limited viewer gets only their own projects and namespaces.",
  unlimited: "Only for viewers who may see everything.",
};

/** `Finding<string>` is called `Finding`. */
const plainName = (name: string) => decodeURIComponent(name).replace("<string>", "").replace(/\W+/g, "_");

const json = (type: string) => ({ "application/json": { schema: { $ref: `#/components/schemas/${type}` } } });

function operationOf({ path, summary, audience, parameters = [], body }: Route) {
  return {
    operationId: path.replace(/^\/(api\/v1\/)?/, "").replace(/\W(\w)/g, (_, letter: string) => letter.toUpperCase()),
    summary,
    description: AUDIENCES[audience],
    security: audience === "anyone" ? [] : undefined,
    parameters: parameters.map((parameter) => {
      const name = parameter.replace("?", "");
      const required = name === parameter;
      return { name, in: "query", required, description: PARAMETERS[name], schema: { type: "string" } };
    }),
    responses: {
      200: { description: "OK", content: body.includes("/") ? { [body]: {} } : json(body) },
      default: { description: "What is wrong", content: json("ErrorView") },
    },
  };
}

const { definitions = {} } = createGenerator({
  path: "lib/**/views.ts",
  tsconfig: "tsconfig.json",
  type: "*",
  skipTypeCheck: true,
  // Later releases add fields.
  additionalProperties: true,
  functions: "hide",
}).createSchema("*");
delete definitions["*"];

// The generator takes every inherited field of an `Omit` for required.
type Shape = { required: string[]; properties: { head: Shape } };
const { ChangeEvent, EstateView } = definitions as Record<"ChangeEvent" | "EstateView", Shape>;
const { head } = ChangeEvent.properties;
head.required = head.required.filter((field) => EstateView.required.includes(field));

const document = {
  openapi: "3.1.0",
  info: { title: "Wavegate", version: "1", description: "Read-only. Times are milliseconds since 1970." },
  security: [{}, { token: [] }],
  paths: Object.fromEntries(ROUTES.map((route) => [route.path, { get: operationOf(route) }])),
  components: {
    securitySchemes: { token: { type: "http", scheme: "bearer" } },
    schemas: Object.fromEntries(Object.entries(definitions).map(([name, schema]) => [plainName(name), schema])),
  },
};

const text = JSON.stringify(document, (key, value: unknown) =>
  key === "$ref" && typeof value === "string"
    ? value.replace(/^#\/definitions\/(.*)/, (_, name: string) => `#/components/schemas/${plainName(name)}`)
    : value,
);
writeFileSync(FILE, await format(text, { filepath: FILE, printWidth: 120 }));
