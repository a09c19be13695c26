import { useCallback, useState } from "react";

export interface Size {
  width: number;
  height: number;
}

/** An element's size in pixels, and the ref that measures it. */
export function useSize() {
  const [size, setSize] = useState<Size>();
  const measure = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const read = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(read);
    read();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [size, measure] as const;
}
