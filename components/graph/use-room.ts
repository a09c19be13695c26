import { useState } from "react";
import type { Size } from "@/lib/present/layout/scene";
import { useSize } from "@/components/data/use-size";

/** The frame gains and loses less height than this as the answer above it and the key below it change length. */
const SLACK = 40;
const SCROLLBAR = 10;
const SPARE_HEIGHT = 16;
/** What a page that scrolls takes for its header, its answer and the key. */
const PAGE_CHROME = 250;
const LEAST_HEIGHT = 360;

/** The room that a picture is laid out for. It follows the window and the panels, but not health. */
export function useRoom(inPage: boolean) {
  const [frame, measure] = useSize();
  const [room, setRoom] = useState<Size>();
  if (frame && frame.width > 0) {
    const width = frame.width - (inPage ? 0 : SCROLLBAR);
    const height = inPage ? Math.max(LEAST_HEIGHT, innerHeight - PAGE_CHROME) : frame.height - SPARE_HEIGHT;
    if (room?.width !== width || Math.abs(room.height - height) > SLACK) setRoom({ width, height });
  }
  return [room, measure] as const;
}
