import { changeAddress, useAddress, type Parameters } from "../data/use-address";

export const STAGE_ID = "stage";

/** What is rehearsed, as the API takes it. A rehearsal starts from the present, whatever moment is being replayed. */
export function useQuestion(): Parameters {
  const { slow, finding } = useAddress().parameters;
  return { slow, finding, at: undefined };
}

/** Another question has another story, so the moment and the selection go. */
export function ask(changes: Parameters): void {
  changeAddress({ elapsed: undefined, unit: undefined, node: undefined, gate: undefined, ...changes });
}

/** Without a time: the end. */
export function seek(elapsed: number | undefined, unit?: string): void {
  const moment = { elapsed: elapsed === undefined ? undefined : String(Math.max(0, Math.round(elapsed))) };
  if (!unit) return changeAddress(moment, "replace");
  changeAddress({ ...moment, unit, node: undefined, gate: undefined });
  // On a phone the stage is far below the lists that lead to it.
  const stage = document.getElementById(STAGE_ID);
  if (stage && stage.getBoundingClientRect().top > innerHeight) stage.scrollIntoView();
}
