import { fieldsAt, groupOf, textsAt, type KubeObject } from "@/lib/model/kube";
import { mention, say, type Message } from "@/lib/model/message";
import type { Ref } from "@/lib/model/ref";
import type { InertSetting } from "@/lib/model/unit";
import {
  commaList,
  HOOK_ANNOTATION,
  hookPhasesOf,
  IDLE_HOOKS,
  OPTIONS_ANNOTATION,
  parseWave,
  PHASES,
  SKIP_DRY_RUN,
  WAVE_ANNOTATION,
  waveOf,
} from "./annotations";
import { hasAppOption, isAutomated } from "./application-spec";
import type { Definition } from "./definition";
import { isAtLeast, type ArgoInstance } from "./settings/model";
import { placedRef, type Destination } from "./tasks";

type Fault = Pick<InertSetting, "reason" | "message" | "advice">;

const ORDER_KEYS = [WAVE_ANNOTATION, HOOK_ANNOTATION, OPTIONS_ANNOTATION];

/** The annotation key that a misspelt one was meant to be. */
function intendedKey(key: string): string | undefined {
  if (ORDER_KEYS.includes(key) || !/argo/i.test(key)) return undefined;
  const name = key
    .slice(key.lastIndexOf("/") + 1)
    .toLowerCase()
    .replace(/[-_.]/g, "");
  if (/^(sync)?waves?$/.test(name)) return WAVE_ANNOTATION;
  if (/^syncoptions?$/.test(name)) return OPTIONS_ANNOTATION;
  return /^hooks?$/.test(name) && /^argocd\./.test(key) ? HOOK_ANNOTATION : undefined;
}

const quoted = (subject: Ref, text: string): Message => say`${mention(subject, JSON.stringify(text.slice(0, 80)))}`;

function misspelledSkip(subject: Ref, options: readonly string[]): Fault[] {
  const slip = options.find(
    (option) => /^skip.?dry.?run/i.test(option) && !/^SkipDryRunOnMissingResource=(true|false)$/.test(option),
  );
  if (!slip || options.includes(SKIP_DRY_RUN)) return [];
  const message = say`The sync option ${quoted(subject, slip)} on ${subject} does nothing: Argo CD matches options letter for letter.`;
  return [{ reason: "misspelled-option", message, advice: say`Write ${SKIP_DRY_RUN}.` }];
}

function* faultsOf(object: KubeObject, subjectOf: () => Ref): Generator<Fault> {
  const { annotations = {}, labels } = object.metadata;
  const wave = annotations[WAVE_ANNOTATION];
  if (wave && parseWave(wave) === undefined)
    yield {
      reason: "unreadable-wave",
      message: say`Argo CD cannot read the wave ${quoted(subjectOf(), wave)} of ${subjectOf()}, and silently puts it in wave ${waveOf(object)}.`,
      advice: say`Write a whole number in quotes, with no spaces.`,
    };
  for (const key in annotations) {
    const intended = intendedKey(key);
    if (intended && annotations[intended] === undefined)
      yield {
        reason: `misspelled-${intended.slice(intended.indexOf("/") + 1)}`,
        message: say`The annotation ${quoted(subjectOf(), key)} on ${subjectOf()} does nothing.`,
        advice: say`Write ${intended}.`,
      };
  }
  const ofTemplate =
    object.kind === "ApplicationSet" ? undefined : fieldsAt(object, "spec", "template", "metadata", "annotations");
  for (const key of ORDER_KEYS) {
    if (annotations[key] !== undefined) continue;
    const inTemplate = ofTemplate?.[key] !== undefined;
    const place = labels?.[key] !== undefined ? "is a label" : inTemplate ? "is on the Pod template" : undefined;
    if (place)
      yield {
        reason: `misplaced-${key.slice(key.indexOf("/") + 1)}`,
        message: say`${key} does nothing on ${subjectOf()}, where it ${place}.`,
        advice: say`Move it to the object's own metadata.annotations.`,
      };
  }
  const hook = annotations[HOOK_ANNOTATION];
  if (
    hook !== undefined &&
    hookPhasesOf(object)?.length === 0 &&
    !commaList(hook).some((value) => IDLE_HOOKS.includes(value))
  )
    yield {
      reason: "unknown-hook",
      message: say`${quoted(subjectOf(), hook)} is no hook type, so Argo CD silently never applies ${subjectOf()}.`,
      advice: say`Use one of ${PHASES.join(", ")}. The case matters.`,
    };
  if (annotations[OPTIONS_ANNOTATION]) yield* misspelledSkip(subjectOf(), commaList(annotations[OPTIONS_ANNOTATION]));
}

/** Hooks do not count in the sync status, so such an Application is Synced from the start. */
function holdsOnlyHooks({ rendered }: Definition): boolean {
  if (!rendered || rendered.unread.length + rendered.failures.length > 0) return false;
  const { manifests } = rendered;
  return (
    manifests.every(({ object }) => hookPhasesOf(object)) &&
    manifests.some(({ object }) => hookPhasesOf(object)?.length)
  );
}

function applicationFaults(definition: Definition, { version }: ArgoInstance): Fault[] {
  const { ref, object } = definition;
  const faults = misspelledSkip(ref, textsAt(object, "spec", "syncPolicy", "syncOptions"));
  if (isAutomated(object) && holdsOnlyHooks(definition))
    faults.push({
      reason: "only-hooks",
      message: say`${ref} holds nothing but hooks, so it is never OutOfSync, and automated sync never runs them.`,
      advice: say`Add an ordinary resource that changes when the hooks should run, or move them to the Application that they serve.`,
    });
  if (hasAppOption(object, SKIP_DRY_RUN) && !isAtLeast(version, 3, 1))
    faults.push({
      reason: "option-too-new",
      message: say`Argo CD ${version.major}.${version.minor} ignores ${SKIP_DRY_RUN} in the sync options of ${ref}; it counts there from 3.1.`,
      advice: say`Put it in the ${OPTIONS_ANNOTATION} annotation of each custom resource.`,
    });
  return faults;
}

/** The order settings of an Application and its manifests that Argo CD passes over without a word. */
export function inertSettingsOf(definition: Definition, to: Destination, instance: ArgoInstance): InertSetting[] {
  const own = { subject: definition.ref, source: definition.rendered?.definition.source };
  const settings: InertSetting[] = applicationFaults(definition, instance).map((fault) => ({ ...fault, ...own }));
  for (const { object, source } of definition.rendered?.manifests ?? []) {
    const { name, generateName = "", namespace } = object.metadata;
    const subjectOf = () => placedRef(groupOf(object.apiVersion), object.kind, namespace, name || generateName, to);
    for (const fault of faultsOf(object, subjectOf)) settings.push({ ...fault, subject: subjectOf(), source });
  }
  return settings;
}
