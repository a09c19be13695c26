import { expect, it } from "vitest";
import { applicationFilter } from "./share";

const KNOWN = [{ name: "eu", server: "https://eu.example.com" }];
const APPLICATIONS = {
  local: { project: "shop", destination: { server: "https://kubernetes.default.svc" } },
  byName: { project: "shop", destination: { name: "eu" } },
  byServer: { project: "data", destination: { server: "https://eu.example.com/" } },
  unknown: { project: "data", destination: { name: "us" } },
};

it.each([
  [{ projects: ["shop"] }, ["local", "byName"]],
  [{ destinations: ["eu"] }, ["byName", "byServer"]],
  [{ destinations: ["https://eu.example.com"] }, ["byName", "byServer"]],
  [{ destinations: ["in-cluster", "us"] }, ["local", "unknown"]],
  [{ projects: ["data"], destinations: ["eu"] }, ["byServer"]],
])("keeps the Applications of %j", (share, names) => {
  const keeps = applicationFilter(share, KNOWN);
  expect(
    Object.keys(APPLICATIONS).filter((name) =>
      keeps({ apiVersion: "argoproj.io/v1alpha1", kind: "Application", spec: APPLICATIONS[name] }),
    ),
  ).toEqual(names);
});

it("is no filter with empty lists", () => {
  expect(applicationFilter({ projects: [] }, KNOWN)).toBeUndefined();
});
