import { expect, it } from "vitest";
import { BadSubstitution } from "./envsubst";
import { substitute } from "./substitute";
import { object } from "@/e2e/support/builders/manifests";

const values = new Map([
  ["app", "web.shop.eu"],
  ["count", "3"],
  ["empty", ""],
  ["list", "[{name: a}]"],
  ["wild", "*.eu"],
  ["quoted", '"3"'],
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
  ["${app,} ${none:=A}${app:-3:1} ${app:x} ${app#w?[a-c]}", "web.shop.eu Aweb.shop.eu web.shop.eu .shop.eu"],
  ["${app//./\\/} ${app/shop/} ${app/#web/}", "web/shop/eu web..eu web.shop.eu"],
  ["${list}", [{ name: "a" }]],
  ["${quoted}", "3"],
  ["${empty}", null],
  ["1${count}", 13],
  ["${none:=off}", false],
  ["a: ${list}", "a: [{name: a}]"],
  ["${wild}\n", "*.eu\n"],
])("turns %s into %s", (text, wanted) => {
  expect(run(text)).toMatchObject({ object: { value: wanted }, missing: [] });
});

it.each([
  "${a.b}",
  "${a[@]}",
  "${a-b}",
  "${a+b}",
  "${{ x }}",
  "${open",
  "${}",
  "${a#}",
  "${a/b}",
  "${a:=${b.c}}",
  "${wild}",
])("fails on %s, as Flux does", (text) => expect(() => run(text)).toThrow(BadSubstitution));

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
