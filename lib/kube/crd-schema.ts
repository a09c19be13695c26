import { fieldsAt, isFields, itemsAt, textAt, valueAt, type Fields, type KubeObject } from "@/lib/model/kube";

const versionIn = (crd: KubeObject | undefined, name: string) =>
  itemsAt(crd, "spec", "versions").find((version) => version.name === name);

export function servesVersion(crd: KubeObject, name: string): boolean {
  const version = versionIn(crd, name);
  return version ? version.served !== false : itemsAt(crd, "spec", "versions").length === 0;
}

export function schemaOf(crd: KubeObject | undefined, version: string): Fields | undefined {
  return fieldsAt(versionIn(crd, version), "schema", "openAPIV3Schema");
}

export function storageVersionOf(crd: KubeObject | undefined): string | undefined {
  return textAt(
    itemsAt(crd, "spec", "versions").find(({ storage }) => storage === true),
    "name",
  );
}

const EVERY_OBJECT_HAS = ["apiVersion", "kind", "metadata"];

function undeclaredIn(value: unknown, schema: unknown, path: string): string[] {
  if (!isFields(schema)) return [];
  if (Array.isArray(value)) return value.flatMap((item) => undeclaredIn(item, schema.items, `${path}[]`));
  if (!isFields(value)) return [];
  const isOpen = schema["x-kubernetes-preserve-unknown-fields"] === true || schema.additionalProperties !== undefined;
  const isWhole = path === "" || schema["x-kubernetes-embedded-resource"] === true;
  return Object.entries(value).flatMap(([key, field]) => {
    if (field === null || field === undefined || (isWhole && EVERY_OBJECT_HAS.includes(key))) return [];
    // A status is not applied, and SOPS takes its own field away.
    if (path === "" && (key === "status" || key === "sops")) return [];
    const declared = valueAt(schema, "properties", key);
    if (declared) return undeclaredIn(field, declared, path ? `${path}.${key}` : key);
    if (isOpen) return undeclaredIn(field, schema.additionalProperties, `${path}.*`);
    return [path ? `${path}.${key}` : key];
  });
}

/** The paths of a custom resource's fields that its CRD does not declare. */
export function undeclaredFields(object: KubeObject, crd: KubeObject, version: string): string[] {
  if (valueAt(crd, "spec", "preserveUnknownFields") === true) return [];
  return [...new Set(undeclaredIn(object, schemaOf(crd, version), ""))];
}
