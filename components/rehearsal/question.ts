import { changeAddress, useAddress, type Parameters } from "@/components/data/use-address";
import { NO_SELECTION } from "@/components/data/selection";

export const STAGE_ID = "stage";

/** What is rehearsed, as the API takes it. A rehearsal starts from the present, whatever moment is being replayed. */
export function useQuestion(): Parameters {
  const { slow, finding, from, teardown } = useAddress().parameters;
  return { slow, finding, from, teardown, at: undefined };
}

/** Another question has another story, so the moment and the selection go. */
export function ask(changes: Parameters): void {
  changeAddress({ elapsed: undefined, unit: undefined, ...NO_SELECTION, ...changes });
}

export const elapsedText = (elapsed: number) => String(Math.max(0, Math.round(elapsed)));

/** Without a time: the end. */
export function seek(elapsed: number | undefined, unit?: string): void {
  const moment = { elapsed: elapsed === undefined ? undefined : elapsedText(elapsed) };
  if (!unit) return changeAddress(moment, "replace");
  changeAddress({ ...moment, unit, ...NO_SELECTION });
  // On a phone the stage is far below the lists that lead to it.
  const stage = document.getElementById(STAGE_ID);
  if (stage && stage.getBoundingClientRect().top > innerHeight) stage.scrollIntoView();
}
