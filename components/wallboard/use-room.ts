import { useMemo } from "react";
import type { Room } from "@/lib/features/wallboard/arrange";
import { useSize } from "@/components/data/use-size";

/** An element's size in rem, and the ref that measures it. */
export function useRoom() {
  const [size, measure] = useSize();
  const room = useMemo((): Room | undefined => {
    if (!size) return undefined;
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    return { width: size.width / rem, height: size.height / rem };
  }, [size]);
  return [room, measure] as const;
}
