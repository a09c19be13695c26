import { expect, test } from "vitest";
import { application } from "@/e2e/support/builders/argocd";
import { argoWebAddress } from "./web-address";

const instance = (namespace, url, minor = 4) => ({
  ...{ namespace, url },
  version: { major: 3, minor },
  applicationNamespaces: [],
});

const addressOf = (kind, ...instances) =>
  argoWebAddress({ ref: { kind, namespace: "argocd", name: "shop" }, definition: application("shop") }, { instances });

test("a unit links to the installation that syncs it, over http and https only", () => {
  const [own, other] = [
    instance("argocd", "https://argo.example.com/cd/"),
    instance("team", "https://team.example.com"),
  ];
  expect(addressOf("Application", other, own)).toBe("https://argo.example.com/cd/applications/argocd/shop");
  expect(addressOf("Application", instance("argocd", "javascript:alert(1)"))).toBeUndefined();
});

test("an ApplicationSet has a page from 3.5", () => {
  const url = "https://argo.example.com";
  expect(addressOf("ApplicationSet", instance("argocd", url, 4))).toBeUndefined();
  expect(addressOf("ApplicationSet", instance("argocd", url, 5))).toBe(`${url}/applicationsets/argocd/shop`);
});
