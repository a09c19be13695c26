import { expect, test } from "vitest";
import { matchesGlob } from "./glob";

test.each([
  ["*.crossplane.io/*", "ec2.aws.crossplane.io/VPC", true],
  ["*.crossplane.io/*", "crossplane.io/VPC", false],
  ["*", "apps/Deployment", true],
  ["*/*", "Service", false],
  ["a.io/{B,C*}", "a.io/Cat", true],
  ["a.io/?", "aXio/B", false],
  ["a.io/[!B]", "a.io/B", false],
  ["a.io/[A-C]", "a.io/B", true],
  ["a.io/[B", "a.io/B", false],
  ["a,b\\*", "a,b*", true],
])("%s against %s is %s", (pattern, text, matches) => {
  expect(matchesGlob(pattern, text)).toBe(matches);
});
