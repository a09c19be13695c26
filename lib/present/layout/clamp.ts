/** Where the bounds cross, `least` wins. */
export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));
