import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { shellQuote } from "./shell";

test("leaves plain words alone", () => {
  expect(["web-5d9f", "job/a.b", "--type=merge"].map(shellQuote)).toEqual(["web-5d9f", "job/a.b", "--type=merge"]);
});

test("a shell reads back every word as it was", () => {
  const words = ["", "a b", "it's", "$HOME", "`echo x`", "a;b", "*", "~", "#c", '{"a":1}', "é"];
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map(shellQuote).join(" ")}`], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});
