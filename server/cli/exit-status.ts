export const EXIT = { clean: 0, found: 1, couldNotRun: 2 } as const;
