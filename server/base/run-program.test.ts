import { describe, expect, it } from "vitest";
import { stubEnvironment } from "@/e2e/support/render/repository";
import { runProgram } from "./run-program";

describe("runProgram", () => {
  it("uses no shell and passes on no variable but PATH", async () => {
    stubEnvironment("PLANTED", "1");
    expect((await runProgram("echo", ["$(id); *"])).stdout.toString()).toBe("$(id); *\n");
    expect((await runProgram("env", [], { env: { A: "b" } })).stdout.toString()).toBe(
      `PATH=${process.env.PATH}\nA=b\n`,
    );
  });

  it("gives the error text of a program that fails", async () => {
    expect(await runProgram("sh", ["-c", "cat >&2; exit 3"], { input: "why" })).toMatchObject({
      ok: false,
      stderr: "why",
    });
  });

  it.each([
    ["missing", "no-such-program", [], {}],
    ["time", "sh", ["-c", "sleep 600 & wait"], { timeoutMs: 50 }],
    ["output", "yes", [], { maxOutputBytes: 1000 }],
  ])("reports %s", (reason, name, args, options) =>
    expect(runProgram(name, args, options)).rejects.toMatchObject({ reason }),
  );

  it.runIf(process.platform === "linux")("stops a program that takes too much memory", () =>
    expect(runProgram("sleep", ["600"], { maxMemoryBytes: 1 })).rejects.toMatchObject({ reason: "memory" }),
  );

  it("stops when it is aborted", async () => {
    const controller = new AbortController();
    const running = runProgram("sleep", ["600"], { signal: controller.signal });
    controller.abort(new Error("enough"));
    await expect(running).rejects.toThrow("enough");
  });
});
