import { expect, it } from "vitest";
import { LastValues } from "./last-values";

it("gives each key's last value back, packed or not", () => {
  const values = new LastValues();
  const valueOf = (key) => ({ nodes: [{ id: `größe ${key} ✓`, since: key }] });
  const keys = Array.from({ length: 300 }, (_, key) => key);
  for (const key of keys) values.set(String(key), valueOf(key));
  values.set("1", "newer");
  values.delete("2");
  expect(keys.map((key) => values.get(String(key)))).toEqual(keys.map(valueOf).with(1, "newer").with(2, undefined));
});
