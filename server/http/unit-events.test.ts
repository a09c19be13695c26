import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { writeTenants } from "@/e2e/support/builders/tenants";
import { apiClient, changesOf } from "@/e2e/support/http/api";
import { UNLIMITED } from "@/lib/view/scope";
import { applyUnitEvent } from "@/lib/view/unit-change";
import { startEngine } from "@/server/engine/engine";

const SHOP = "Application/argocd/shop";
let tenants, engine;

beforeEach(async () => {
  tenants = writeTenants();
  engine = await startEngine(tenants.gitOnly);
  await vi.waitUntil(() => engine.isReady(), 60_000);
});
afterEach(async () => {
  await engine.close();
  tenants.remove();
});

const rename = (file, from, to) => tenants.write(file, tenants.files[file].replace(from, to));

it.each([
  ["an unlimited", UNLIMITED],
  ["a limited", [{ projects: ["shop"] }]],
])("%s viewer's copy of a unit follows its events, which hold only the changed node", async (_, scope) => {
  const { get, json } = apiClient({ engine }, scope);
  const copy = await json("unit", { id: SHOP });
  const events = changesOf(await get("/api/v1/events", { unit: SHOP }), "unit");
  rename("shop/all.yaml", "name: settings", "name: options");
  const { value: event } = await events.next();
  await events.return();
  expect(event.nodes.flatMap(({ item }) => item?.ref.name ?? [])).toEqual(["options"]);
  expect(applyUnitEvent(copy, event)).toEqual(await json("unit", { id: SHOP }));
});

it("a limited viewer who follows another tenant's unit hears nothing of it", async () => {
  const { get } = apiClient({ engine }, [{ projects: ["shop"] }]);
  const stream = await get("/api/v1/events", { unit: "Application/argocd/zebra-app" });
  rename("zebra-app/all.yaml", "zebra-stripe", "zebra-spot");
  rename("shop/all.yaml", "name: cart", "name: basket");
  await get("/api/v1/unit", { id: SHOP });
  let heard = "";
  for await (const text of stream.body.pipeThrough(new TextDecoderStream()))
    if ((heard += text).includes(`"id":"${SHOP}"`)) break;
  expect(heard).not.toMatch(/zebra|event: unit/);
});
