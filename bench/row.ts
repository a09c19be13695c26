/** A figure meets its target when it is not above it. */
export interface Row {
  name: string;
  value: number;
  target?: number;
  /** The target is a floor instead. */
  atLeast?: boolean;
  unit: string;
}
