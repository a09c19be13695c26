import type { LiveObject } from "@/lib/model/cluster";
import type { Actual, Remedy } from "@/lib/model/health";
import { KIND } from "@/lib/model/kinds";
import { conditionOf, itemsAt, textAt } from "@/lib/model/kube";
import { say } from "@/lib/model/message";
import type { Ref } from "@/lib/model/ref";
import { kubectl } from "../commands";
import { createdAt, outlasts, PATIENCE, subjectOf, type Subject } from "../subject";
import { because, conditionText, explained, reported, actually } from "../verdict";
import { assessJob } from "../workloads";
import { planOf } from "./links";
import { stuck, stuckIf } from "./stuck";

const containerOf = (job: LiveObject, list: string, name: string) =>
  itemsAt(job, "spec", "template", "spec", list).find((container) => container.name === name);

function isUnpackJob(job: LiveObject): boolean {
  if (job.metadata.labels?.["operatorframework.io/bundle-unpack-ref"]) return true;
  return /^[0-9a-f]{63}$/.test(job.metadata.name) && containerOf(job, "containers", "extract") !== undefined;
}

function bundleImageOf(job: LiveObject): string {
  const variable = itemsAt(containerOf(job, "containers", "extract"), "env").find(
    ({ name }) => name === "CONTAINER_IMAGE",
  );
  return textAt(variable, "value") ?? textAt(containerOf(job, "initContainers", "pull"), "image") ?? "";
}

/** Bundle images are by custom called after their package, give or take the words "operator" and "bundle". */
function isNamedAfter(image: string, packageName: string): boolean {
  const stem = (name: string) => name.replace(/(-(operator|bundle|metadata|rhel\d+))+$/, "");
  const repository = image.split("/").at(-1)?.split(/[:@]/)[0] ?? "";
  return repository !== "" && stem(repository) === stem(packageName);
}

/** The Job that unpacks a Subscription's bundle. Only an InstallPlan's lookup links the two for certain. */
function unpackJobOf({ object, cluster }: Subject, paths: string[]): { job: Subject; guess: boolean } | undefined {
  const jobs = cluster
    .list(KIND.job, textAt(object, "spec", "sourceNamespace") ?? "")
    .filter(isUnpackJob)
    .map((job) => subjectOf(job, cluster))
    .sort((a, b) => (createdAt(b) ?? 0) - (createdAt(a) ?? 0));
  const linked = jobs.find((job) => paths.includes(bundleImageOf(job.object)));
  if (linked) return { job: linked, guess: false };
  const job = jobs.find((one) => isNamedAfter(bundleImageOf(one.object), textAt(object, "spec", "name") ?? ""));
  return job && { job, guess: true };
}

function retryRemedy(job: Ref): Remedy {
  return {
    advice: say`Make sure that the bundle image can be pulled, then delete the Job and its ConfigMap so that OLM unpacks again. If nothing happens, recreate the Subscription.`,
    command: kubectl(job, "delete", "job,configmap", job.name),
    destroys: say`The failed Job with its log, and its ConfigMap. OLM makes both again.`,
  };
}

/** Unpacking happens in the catalog's namespace, and an older OLM leaves no sign of it on the Subscription. */
export function unpackTrouble(subject: Subject): Actual | undefined {
  const { object, ref, cluster } = subject;
  const plan = planOf(object, cluster);
  const lookups = itemsAt(plan, "status", "bundleLookups");
  const failedLookup = lookups
    .flatMap((lookup) => itemsAt(lookup, "conditions"))
    .find(({ type, status }) => type === "BundleLookupFailed" && status === "True");
  const condition = conditionOf(object, "BundleUnpackFailed");
  const failure = condition?.status === "True" ? condition : undefined;
  // In an upgrade, the plan is still that of the installed version.
  if (plan && !lookups.length && !(failure && textAt(object, "status", "installedCSV"))) return undefined;
  const isConfirmed = failure !== undefined || failedLookup !== undefined;
  const report = failure
    ? reported(ref, failure.message ?? failure.reason)
    : reported(ref, textAt(failedLookup, "message"));
  const found = unpackJobOf(
    subject,
    lookups.flatMap((lookup) => textAt(lookup, "path") ?? []),
  );
  const jobFailure = found && conditionOf(found.job.object, "Failed");

  if (found && jobFailure?.status === "True") {
    const { job, guess } = found;
    const since = Math.max(createdAt(subject) ?? 0, jobFailure.changedAt ?? 0) || undefined;
    const label = isConfirmed ? explained("its bundle was not unpacked", report) : "no InstallPlan, and no error";
    const image = reported(job.ref, bundleImageOf(job.object));
    const link = guess
      ? say`; only the name of its image, ${image}, links it to this Subscription`
      : say` for ${image}`;
    const chain = because(actually(ref, "progressing", label, { since }), assessJob(job));
    const actual: Actual = {
      ...chain,
      summary: say`the Job that ${guess && !isConfirmed ? "probably " : ""}unpacks its bundle has failed in namespace ${reported(job.ref, job.ref.namespace)} (${conditionText(job.ref, jobFailure)})`,
      notice: say`${job.ref} is an unpack Job${link}`,
      remedy: retryRemedy(job.ref),
    };
    const hasLasted = isConfirmed || outlasts(subject, undefined, PATIENCE.retry);
    return stuckIf(hasLasted, actual, "bundle-unpack-failed", guess && !isConfirmed);
  }
  if (isConfirmed) {
    const catalog = { ...ref, namespace: textAt(object, "spec", "sourceNamespace") };
    const advice = say`Find the unpack Job in the catalog's namespace, and see why its Pod did not finish.`;
    const details = { since: failure?.changedAt, remedy: { advice, command: kubectl(catalog, "get", "jobs,pods") } };
    return stuck(
      actually(ref, "failed", explained("cannot unpack its bundle", report), details),
      "bundle-unpack-failed",
    );
  }
  const running = found && assessJob(found.job);
  if (running?.state !== "progressing") return undefined;
  return because(
    actually(ref, "progressing", "waits for its bundle to be unpacked", { since: createdAt(subject) }),
    running,
  );
}
