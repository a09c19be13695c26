import { usePathname, useSearchParams } from "next/navigation";
import { useMemo } from "react";

/** A value of undefined or "" takes the parameter out. */
export type Parameters = Record<string, string | undefined>;

export function withParameters(path: string, parameters: Parameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) if (value) query.set(name, value);
  const text = query.toString().replaceAll("%2F", "/");
  return text ? `${path}?${text}` : path;
}

/** Changes parameters in place. Next follows the History API without asking the server. */
export function changeAddress(changes: Parameters, how: "push" | "replace" = "push"): void {
  const current = Object.fromEntries(new URLSearchParams(location.search));
  const address = withParameters(location.pathname, { ...current, ...changes });
  if (address !== location.pathname + location.search) history[`${how}State`](null, "", address);
}

/** All state that is worth sharing lives in the URL. */
export function useAddress() {
  const search = useSearchParams();
  const path = usePathname();
  return useMemo(() => {
    const parameters: Parameters = Object.fromEntries(search);
    const { root, at } = parameters;
    return {
      path,
      parameters,
      /** A link to a page that keeps the root and the moment. */
      linkTo: (page: string, others: Parameters = {}) => withParameters(page, { root, at, ...others }),
    };
  }, [search, path]);
}
