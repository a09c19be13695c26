import type { LoadOptions } from "js-yaml";

type Listener = NonNullable<LoadOptions["listener"]>;

const MERGE_KEY = Symbol("<<");

/** `children` are a map's keys and values, in turn. Of several maps that one `<<` names, the first wins. */
function replay(map: object, children: unknown[]): void {
  for (let at = 0; at + 1 < children.length; at += 2) {
    const [key, value] = [children[at], children[at + 1]];
    const sources = key === MERGE_KEY ? [value].flat().reverse() : [{ [String(key)]: value }];
    for (const [name, item] of sources.flatMap((source) => Object.entries(source ?? {})))
      if (Object.hasOwn(map, name)) Object.defineProperty(map, name, { value: item });
  }
}

/** For Helm and kubectl, a `<<` overrides the keys that stand before it. For js-yaml it never does. */
export function withMergesInOrder(listener?: Listener): Listener {
  const open: unknown[][] = [];
  return function (event, state) {
    listener?.call(this, event, state);
    if (event === "open") return void open.push([]);
    const children = open.pop() ?? [];
    if (state.kind === "mapping" && children.lastIndexOf(MERGE_KEY) > 0) replay(state.result as object, children);
    const isKey = (open.at(-1)?.length ?? 0) % 2 === 0;
    const isMerge = "tag" in state && state.tag === "tag:yaml.org,2002:merge";
    open.at(-1)?.push(isKey && isMerge ? MERGE_KEY : state.result);
  };
}
