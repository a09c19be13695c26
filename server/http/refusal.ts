/** An answer other than 200, with a message for the caller. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function found<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Refusal(404, `There is no such ${what}.`);
  return value;
}
