import { expect, it } from "vitest";
import { contradictionsOf } from "./judge";

const [CLAIM, WIDGET, UNIT] = ["persistentvolumeclaim/data", "widget/first", "application/apps"];
const finding = (rule, subject, severity = "warning") => ({ findings: [{ rule, severity, subjects: [subject] }] });
const hangs = { deleted: [WIDGET], hanging: [WIDGET] };

it.each([
  [{}, { kept: [CLAIM] }, undefined],
  [{}, { deleted: [WIDGET] }, "was called kept"],
  [{ deleted: [CLAIM] }, { deleted: [CLAIM] }, "is lost, and no finding says so"],
  [{ deleted: [CLAIM], ...finding("data-loss", CLAIM) }, { deleted: [CLAIM] }, undefined],
  [{ deleted: [WIDGET] }, { kept: [WIDGET] }, "was called deleted"],
  [{ perhapsDeleted: [WIDGET] }, { kept: [WIDGET] }, undefined],
  [{ deleted: [WIDGET] }, hangs, "hangs, and no finding says so"],
  [{ deleted: [WIDGET], ...finding("stuck-deletion", UNIT) }, hangs, "hangs, and no finding says so"],
  [{ deleted: [WIDGET, UNIT], ...finding("stuck-deletion", WIDGET) }, { ...hangs, kept: [UNIT] }, undefined],
  [{ deleted: [UNIT] }, { deleted: [UNIT], hanging: [UNIT] }, "hangs, and no finding says so"],
  [finding("stuck-deletion", WIDGET, "error"), {}, "was sure to hang"],
  [finding("stuck-deletion", WIDGET), {}, undefined],
  [{}, { unfinished: [UNIT] }, "was called safe"],
  [finding("apply-refused", WIDGET, "error"), {}, "was to be refused"],
])("a forecast of %j and an outcome of %j give %s", (said, seen, contradiction) => {
  const forecast = { deleted: [], perhapsDeleted: [], findings: [], ...said };
  const outcome = { kept: [], deleted: [], hanging: [], unfinished: [], ...seen };
  expect(contradictionsOf(forecast, outcome, false)).toEqual(
    contradiction ? [expect.stringContaining(contradiction)] : [],
  );
});
