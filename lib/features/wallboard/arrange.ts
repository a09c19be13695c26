const LARGEST_CELL = 3;

/** In the board's own unit of length (rem), which follows the screen. */
export interface Room {
  width: number;
  height: number;
}

/** The grid in which `count` square cells come out largest, in as few rows as that takes. */
export function arrangeCells(count: number, room: Room): { columns: number; pitch: number } {
  return Array.from({ length: Math.ceil(Math.sqrt(count)) + 1 }, (_, index) => {
    const columns = Math.max(1, Math.ceil(count / (index + 1)));
    return { columns, pitch: Math.min(LARGEST_CELL, room.width / columns, room.height / (index + 1)) };
  }).reduce((best, next) => (next.pitch > best.pitch ? next : best));
}
