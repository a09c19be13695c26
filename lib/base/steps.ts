/** Long work that pauses now and then, so that its caller can attend to other things. */
export type Steps<Result> = Generator<void, Result, undefined>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

export function* mapInSteps<Item, Result>(items: Iterable<Item>, map: (item: Item) => Result): Steps<Result[]> {
  const results: Result[] = [];
  for (const item of items) yield void results.push(map(item));
  return results;
}
