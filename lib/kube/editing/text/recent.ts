/** Remembers the results for the last `most` texts, since a thousand edits may each look at one large file. */
export function forRecentTexts<Value>(most: number, compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    const value = known.get(text) ?? compute(text);
    known.delete(text);
    known.set(text, value);
    if (known.size > most) known.delete(known.keys().next().value ?? text);
    return value;
  };
}
