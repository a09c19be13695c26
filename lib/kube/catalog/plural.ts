/** The resource name that Kubernetes' conventions give a kind. Discovery or a CRD, where at hand, knows better. */
export function usualPlural(kind: string): string {
  const name = kind.toLowerCase();
  if (/(endpoints|constraints)$/.test(name)) return name;
  if (/(s|x|ch|sh)$/.test(name)) return `${name}es`;
  return /[^aeiou]y$/.test(name) ? `${name.slice(0, -1)}ies` : `${name}s`;
}
