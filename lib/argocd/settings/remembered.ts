/** Computes once for each input, and forgets with the input. Inputs are immutable, so identity stands for content. */
export function remembered<Input extends object, Value extends object>(compute: (input: Input) => Value) {
  const values = new WeakMap<Input, Value>();
  return (input: Input): Value => {
    let value = values.get(input);
    if (!value) values.set(input, (value = compute(input)));
    return value;
  };
}
