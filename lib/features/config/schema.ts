import { z } from "zod";
import { DEFAULT_CONFIG } from "@/lib/model/config";
import { RULE_NAMES } from "@/lib/model/rule-traits";
import { TIMESTAMP, parseTimestamp } from "@/lib/base/timestamp";

const CONFIG_VERSION = 1;

const text = z.string().trim().min(1, "must not be empty");
const labels = z.record(z.string(), z.string());

const selector = z
  .strictObject({
    group: z.string().optional().describe("The API group. The core group is the empty string."),
    kind: text.regex(/^[A-Z*][A-Za-z0-9*]*$/, "must be written as in a manifest, such as Deployment").optional(),
    namespace: z.string().optional(),
    name: text.optional(),
    cluster: text.optional(),
  })
  .refine((fields) => Object.keys(fields).length > 0, 'needs at least one field. For everything, write name: "*"')
  .meta({
    id: "selector",
    minProperties: 1,
    description: "Picks objects. Every field that is given must match. A * matches any run of characters.",
  });

const expiry = z
  .string()
  .refine((written) => !Number.isNaN(parseTimestamp(written)), "must be like 2027-03-31 or 2027-03-31T18:00:00Z")
  .meta({ pattern: TIMESTAMP.source })
  .describe("The last day on which it applies (UTC), or an exact moment.");

const root = z.strictObject({
  path: text.describe("A file, folder, kustomization or chart, relative to the repository."),
  name: text.optional().describe("Roots with the same name are one estate. Other names are alternatives."),
  values: z.array(text).optional().describe("Value files, for a chart."),
  set: z
    .array(z.string().regex(/^[^=]+=/, "must be like key=value"))
    .optional()
    .describe("As for helm --set."),
  releaseName: text.optional(),
});

const cluster = z.strictObject({
  name: text,
  server: text.optional(),
  context: text.optional().describe("The kubeconfig context that reaches it."),
  labels: labels.optional(),
  annotations: labels.optional(),
});

const provider = z
  .strictObject({
    by: selector.optional().describe("What installs it. Leave it out for the platform or a bootstrap step."),
    apiGroups: z.array(text).optional(),
    objects: z.array(selector).optional(),
    webhook: z.boolean().optional().describe("Its admission webhook refuses these groups until it is ready."),
    reason: text.optional(),
  })
  .refine(({ apiGroups, objects }) => apiGroups?.length || objects?.length, "needs apiGroups or objects");

const need = z.strictObject({
  consumer: selector,
  provider: selector,
  moment: z.enum(["apply", "ready"]).default("ready").describe("What fails without the provider."),
  reason: text.optional(),
});

const ignore = z
  .strictObject({
    id: text.optional().describe("The id of one finding."),
    rule: z.enum(RULE_NAMES).optional(),
    unit: selector.optional(),
    cause: selector.optional(),
    subject: selector.optional(),
    reason: text,
    expires: expiry.optional(),
  })
  .refine(
    ({ id, rule, unit, cause, subject }) => id ?? rule ?? unit ?? cause ?? subject,
    "would hide every finding. Give it an id, rule, unit, cause or subject",
  );

const namedWave = z.strictObject({
  name: text,
  wave: z.int(),
  units: selector.optional().describe("The units that follow this convention. Default: all."),
  resources: z.array(selector).optional().describe("What must be in this wave."),
});

export const configSchema = z
  .strictObject({
    version: z
      .literal(CONFIG_VERSION, `must be ${CONFIG_VERSION}. A file of a later version needs a later Wavegate`)
      .optional()
      .describe("The version of this format."),
    roots: z
      .array(z.union([text, root], "must be a path, or a map with a path"))
      .default([])
      .describe("The entry points. Default: find them."),
    repos: z.record(z.string(), text).default({}).describe("Local stand-ins: a repository URL to a folder."),
    charts: z.record(z.string(), text).default({}).describe("Local stand-ins: a chart name to a folder."),
    plugins: z
      .record(z.string(), z.enum(["kustomize", "helm", "directory"]))
      .default({})
      .describe("What an Argo CD plugin really is. The name * covers plugins that an Application does not name."),
    clusters: z.array(cluster).default([]).describe("Destination clusters."),
    providers: z.array(provider).default([]).describe("What provides an API group or an object."),
    needs: z.array(need).default([]).describe("Needs that the manifests do not show."),
    ignore: z.array(ignore).default([]).describe("Findings to leave out, each with a reason."),
    silences: z
      .array(z.strictObject({ unit: selector, reason: text, expires: expiry }))
      .default([])
      .describe("Units to keep off the wallboard and out of alerts for a while."),
    waves: z.array(namedWave).default([]).describe("The team's named waves. They label the picture and are checked."),
    argocdVersion: z
      .string()
      .regex(/^v?\d+\.\d+(\.\d+)?$/, "must be like 3.1")
      .optional(),
    stuckAfterSeconds: z
      .int()
      .positive("must be above 0")
      .default(DEFAULT_CONFIG.stuckAfterSeconds)
      .describe("How long a sync may wait at one gate before it counts as stuck."),
  })
  .meta({ title: "wavegate.yaml" });
