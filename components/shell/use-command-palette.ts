import { useEffect, useState } from "react";
import type * as Palette from "./command-palette";

/**
 * The palette's code, which loads after the first paint. Loading it on first use would lose the first keys, and would
 * fail while the server is out of reach.
 */
export function useCommandPalette() {
  const [palette, setPalette] = useState<typeof Palette>();
  useEffect(() => void import("./command-palette").then(setPalette), []);
  return palette;
}
