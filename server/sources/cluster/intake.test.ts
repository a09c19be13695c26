import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Intake } from "./intake";

const widget = (name, size) => ({
  ...{ apiVersion: "example.com/v1", kind: "Widget", metadata: { namespace: "a", name } },
  ...{ spec: { rootPassword: "canary" }, status: { size } },
});
const told = ({ metadata, status, verdicts }) =>
  `${metadata.name} ${status.size} ${verdicts?.one.message ?? "unjudged"}`;

let asked, stored, intake;
beforeEach(() => {
  vi.useFakeTimers();
  [asked, stored] = [[], []];
  const verdicts = (whole) => new Promise((resolve) => asked.push({ whole, resolve }));
  intake = new Intake(
    () => ({ fingerprint: () => "one", verdicts }),
    (object) => stored.push(object),
  );
});
afterEach(() => void vi.useRealTimers());

async function answerNext() {
  const { whole, resolve } = asked.shift();
  resolve({ one: { health: "Healthy", message: `judged at ${whole.status.size}` } });
  await vi.advanceTimersByTimeAsync(0);
}

it("judges an object whole, and stores it redacted, together with its verdict", async () => {
  intake.take(widget("w", 1));
  expect([asked[0].whole.spec.rootPassword, stored]).toEqual(["canary", []]);
  await answerNext();
  await vi.runAllTimersAsync();
  expect(stored.map(told)).toEqual(["w 1 judged at 1"]);
  expect(JSON.stringify(stored)).not.toContain("canary");
});

it("stores the latest version without a verdict that is late, and never with an older one", async () => {
  for (const size of [1, 2, 3]) intake.take(widget("w", size));
  await vi.runAllTimersAsync();
  expect(asked).toHaveLength(1);
  await answerNext();
  await answerNext();
  expect([stored.map(told), asked]).toEqual([["w 3 unjudged", "w 3 judged at 3"], []]);
});

it("brings back no object that was deleted, or that a new list lacks", async () => {
  intake.take(widget("deleted", 1));
  intake.take(widget("unlisted", 1));
  intake.forget("a", "deleted");
  await answerNext();
  intake.beginList();
  expect(intake.endList()).toEqual([]);
  await answerNext();
  await vi.runAllTimersAsync();
  expect(stored).toEqual([]);
});

it("ends a list whose script is slow, and the missing verdicts follow", async () => {
  intake.beginList();
  for (const name of ["first", "second"]) intake.take(widget(name, 1));
  const waiting = intake.awaitVerdicts();
  await answerNext();
  await vi.runAllTimersAsync();
  await waiting;
  expect(intake.endList().map(told)).toEqual(["first 1 judged at 1", "second 1 unjudged"]);
  await answerNext();
  expect(stored.map(told)).toEqual(["second 1 judged at 1"]);
});
