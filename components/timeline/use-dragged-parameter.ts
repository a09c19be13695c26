import { startTransition, useCallback, useEffect, useRef, useState } from "react";
import { changeAddress, useAddress } from "@/components/data/use-address";

/** Browsers limit how often the address may change, and each change fetches a moment. */
const ADDRESS_PAUSE_MS = 150;
/** These events cut the pause short, or a late write would undo whatever the user does next. */
const GESTURE_ENDS = ["pointerup", "keyup", "click"] as const;

type Value = string | undefined;

/** A parameter of the URL that a drag changes. The new value shows at once, and the URL follows. */
export function useDraggedParameter(name: string): [value: Value, dragTo: (value: Value) => void] {
  const inAddress = useAddress().parameters[name];
  const [dragged, setDragged] = useState<{ value: Value }>();
  const unwritten = useRef<{ value: Value; timer: ReturnType<typeof setTimeout> }>(undefined);

  const write = useCallback(() => {
    if (!unwritten.current) return;
    const { value, timer } = unwritten.current;
    clearTimeout(timer);
    unwritten.current = undefined;
    // Next shows a new address in a transition. In the same one, the cursor does not jump back meanwhile.
    startTransition(() => {
      changeAddress({ [name]: value }, "replace");
      setDragged(undefined);
    });
  }, [name]);

  useEffect(() => {
    for (const type of GESTURE_ENDS) addEventListener(type, write, { capture: true });
    return () => {
      for (const type of GESTURE_ENDS) removeEventListener(type, write, { capture: true });
      clearTimeout(unwritten.current?.timer);
    };
  }, [write]);

  function dragTo(value: Value) {
    setDragged({ value });
    unwritten.current = { value, timer: unwritten.current?.timer ?? setTimeout(write, ADDRESS_PAUSE_MS) };
  }
  return [dragged ? dragged.value : inAddress, dragTo];
}
