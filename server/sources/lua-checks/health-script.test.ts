import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { HealthScript, scriptIdOf } from "./health-script";
import { Sandbox } from "./lua/sandbox";

let sandbox;
beforeAll(async () => void (sandbox = await Sandbox.start()));

const answer = (text, object = {}, openLibs = false) => new HealthScript(sandbox, text, openLibs).answer(object);
const saying = (expression) => `return { status = "Healthy", message = ${expression} }`;

describe("Lua 5.1, as Argo CD runs it", () => {
  test.each([
    ['10 / 2 .. "|" .. 5 / 2', "5|2.5"],
    ["tostring(2 ^ 3)", "8"],
    ['table.concat({ 4 / 2, "b" }, ",")', "2,b"],
    ['"a\\.b..c" .. [[..]] --[[ .. ]]', "a.b..c.."],
    ["table.getn(obj.list) .. obj.list[2]", "2b"],
    ["obj.text", 'é "x" \\ \n]]'],
    ["type(obj.none) .. type(io) .. type(table.unpack)", "nilnilnil"],
    ['require("os").date("!%Y-%m-%d %H", require("os").time({ year = 2024, month = 2, day = 30 }))', "2024-03-01 12"],
  ])("%s", (expression, message) => {
    const object = { list: ["a", null, "b"], text: 'é "x" \\ \n]]', none: null };
    expect(answer(saying(expression), object)).toEqual({ health: "Healthy", message });
  });

  test("string and math are there only with useOpenLibs", () => {
    const script = saying('("a-b"):match("%-(%a)") .. string.format("%d", math.pi)');
    expect(answer(script)).toMatchObject({ failed: true });
    expect(answer(script, {}, true)).toEqual({ health: "Healthy", message: "b3" });
  });

  test.each(["return 7 // 2", "local a <const> = 1", "\nreturn 1 & 2"])("refuses the newer syntax of %j", (text) => {
    expect(new HealthScript(sandbox, text, false).syntaxError).toMatchObject({ line: text.split("\n").length });
  });

  test.each([
    ["return", {}],
    ["return {}", {}],
    ["return { status = 1 }", {}],
    ['return { status = "healthy" }', { health: "Unknown" }],
    ['return { message = "m" }', { health: "Unknown" }],
    ['return "Healthy"', { failed: true }],
    ["return false", { failed: true }],
    ['return 1, { Status = "Degraded" }', { health: "Degraded" }],
  ])("reads the result of %j", (text, expected) => {
    expect({ ...answer(text), message: undefined }).toEqual(expected);
  });
});

describe("the sandbox", () => {
  test("keeps files and programs out of reach, and then does not claim an answer", () => {
    const folder = mkdtempSync(join(tmpdir(), "wavegate-lua-"));
    const file = join(folder, "made");
    for (const call of [`io.open("${file}", "w")`, `os.execute("touch ${file}")`])
      expect(answer(`${call} ${saying("nil")}`, {}, true)).toBeUndefined();
    expect(answer('return require("io")', {}, true)).toMatchObject({ failed: true });
    expect(existsSync(file)).toBe(false);
    rmSync(folder, { recursive: true });
  });

  test("lets no run see what an earlier one changed", () => {
    const script = `count = (count or 0) + 1; local had = table.marked; table.marked = 1; ${saying("count .. tostring(had)")}`;
    expect([answer(script).message, answer(script).message]).toEqual(["1nil", "1nil"]);
  });

  test.each([
    ["a loop", "while true do end", /does not finish/],
    ["a loop that catches errors", "while true do pcall(function() while true do end end) end", /does not finish/],
    ["a backtracking pattern", '("a"):rep(60):find(("a-"):rep(20) .. "b")', /does not finish/],
    ["a growing string", 'local s = "x" while true do s = s .. s end', /too much memory/],
    [
      "endless recursion",
      "local function f() return 1 + f() end f()",
      /stack overflow|too much memory|does not finish/,
    ],
  ])("stops %s and goes on working", (_, text, message) => {
    expect(answer(text, {}, true)).toEqual({ failed: true, message: expect.stringMatching(message) });
    expect(answer(saying('"next"'))).toEqual({ health: "Healthy", message: "next" });
  });

  test("gives a long but honest script its time, and a large object its room", () => {
    const script = `local n = 0 for _, item in ipairs(obj.items) do n = n + item.n end ${saying("tostring(n)")}`;
    for (const length of [6000, 50_000])
      expect(answer(script, { items: Array.from({ length }, () => ({ n: 1 })) }).message).toBe(String(length));
  });

  test("gives up on a script that keeps hanging", () => {
    const script = new HealthScript(sandbox, "repeat until false", false);
    const run = vi.spyOn(sandbox, "run");
    const answers = Array.from({ length: 100 }, () => script.answer({}));
    expect(run).toHaveBeenCalledTimes(2);
    expect(answers.at(-1)).toBeUndefined();
  });

  test("takes credentials out of a message", () => {
    expect(answer(saying("obj.url"), { url: "https://me:hunter2@db.example.com" }).message).not.toContain("hunter2");
  });
});

test("a script's id does not change between releases", () => {
  expect(scriptIdOf("return {}", false)).toBe("lua-a69c121149511c23");
});
