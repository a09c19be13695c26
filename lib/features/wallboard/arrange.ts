/** The least that a tile takes, in the board's own unit of length (rem), which follows the screen. */
export const TILE = { width: 21.5, height: 10.4, gap: 0.8 };
const LARGEST_SCALE = 2;
const LARGEST_CELL = 3;

export interface Room {
  width: number;
  height: number;
}

export interface Arrangement {
  columns: number;
  rows: number;
  /** How much larger than the least the tiles' contents are drawn. */
  scale: number;
}

/** The grid in which `count` tiles come out largest. Where they do not all fit, it is the fullest that does. */
export function arrangeTiles(count: number, room: Room): Arrangement {
  const most = (length: number, least: number) => Math.max(1, Math.floor((length + TILE.gap) / (least + TILE.gap)));
  const share = (length: number, parts: number) => (length - (parts - 1) * TILE.gap) / parts;
  const [mostColumns, mostRows] = [most(room.width, TILE.width), most(room.height, TILE.height)];
  const shown = Math.max(1, Math.min(count, mostColumns * mostRows));
  return Array.from({ length: mostColumns }, (_, index): Arrangement => {
    const columns = index + 1;
    const rows = Math.ceil(shown / columns);
    const scales = [share(room.width, columns) / TILE.width, share(room.height, rows) / TILE.height];
    return { columns, rows, scale: Math.min(LARGEST_SCALE, ...scales) };
  }).reduce((best, next) => (next.scale > best.scale ? next : best));
}

/** The grid in which `count` square cells come out largest, in as few rows as that takes. */
export function arrangeCells(count: number, room: Room): { columns: number; pitch: number } {
  return Array.from({ length: Math.ceil(Math.sqrt(count)) + 1 }, (_, index) => {
    const columns = Math.max(1, Math.ceil(count / (index + 1)));
    return { columns, pitch: Math.min(LARGEST_CELL, room.width / columns, room.height / (index + 1)) };
  }).reduce((best, next) => (next.pitch > best.pitch ? next : best));
}
