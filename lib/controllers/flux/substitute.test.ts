import { expect, it } from "vitest";
import { substitute } from "./substitute";
import { object } from "@/e2e/support/builders/manifests";

const values = new Map([
  ["app", "web.shop.eu"],
  ["count", "3"],
  ["empty", ""],
  ["secret", undefined],
]);
const run = (value: string, open = false) => substitute(object("v1", "Pod", "a", { value }), { values, open });

it.each([
  ["${app}-$app", "web.shop.eu-$app"],
  ["$${app} $$", "${app} $"],
  ["${none:=x} ${empty:-y} ${none=${app}}", "x y web.shop.eu"],
  ["${app:4:4} ${app:9} ${#app}", "shop eu 11"],
  ["${app/./-} ${app//./-} ${app/#web/api} ${app/%eu/us}", "web-shop.eu web-shop-eu api.shop.eu web.shop.us"],
  ["${app#*.} ${app##*.} ${app%.*} ${app%%.*}", "shop.eu eu web.shop web"],
  ["${app^} ${app^^}", "Web.shop.eu WEB.SHOP.EU"],
  ["${count}", 3],
  ["${secret:=x}", "${secret:=x}"],
  ["${unclosed", "${unclosed"],
])("turns %s into %s", (text, wanted) => {
  expect(run(text)).toMatchObject({ object: { value: wanted }, missing: [] });
});

it("names a variable that is not set, unless an input could not be read", () => {
  expect(run("a${none}")).toMatchObject({ object: { value: "a" }, missing: ["none"] });
  expect(run("a${none}", true)).toMatchObject({ object: { value: "a${none}" }, missing: [] });
});

it("substitutes in names and keys, and leaves alone an object that opts out", () => {
  const config = object("v1", "ConfigMap", "${count}", { data: { "${count}": "${count}" } });
  expect(substitute(config, { values, open: false }).object).toMatchObject({
    metadata: { name: "3" },
    data: { 3: "3" },
  });
  config.metadata.labels = { "kustomize.toolkit.fluxcd.io/substitute": "disabled" };
  expect(substitute(config, { values, open: false }).object).toBe(config);
});
