const CLOUDS = /^(?:upjet-|family-)?(aws|azure|gcp)(?:-(.+))?$/;

/**
 * Patterns of the API groups that a Crossplane provider serves, going by its name alone.
 * Only the installed package can confirm them.
 */
export function guessProviderGroups(image: string): string[] {
  const name = /provider-([a-z0-9-]+)(?:[:@]|$)/.exec(image)?.[1];
  if (!name) return [];
  const [, cloud, service] = CLOUDS.exec(name) ?? [];
  const bare = name.replace(/^upjet-/, "").replace(/^terraform$/, "tf");
  // A provider for one service pulls in its family, which serves the ProviderConfig.
  const stems = service
    ? [`${service}.${cloud}`, `${cloud}`]
    : name.startsWith("family-")
      ? [`${cloud}`]
      : [bare, `*.${bare}`];
  return stems.flatMap((stem) =>
    ["upbound.io", "crossplane.io"].flatMap((domain) => [`${stem}.${domain}`, `${stem}.m.${domain}`]),
  );
}
