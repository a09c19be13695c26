import { LuaFactory, type LuaWasm } from "wasmoon";
import { clusterFromObjects } from "@/lib/model/cluster-from-objects";
import type { KubeObject } from "@/lib/model/kube";
import { HOME_CLUSTER } from "@/lib/model/ref";
import { loadArgoSettings } from "@/server/sources/lua-checks/load-argo-settings";
import type { Row } from "./row";

const OBJECTS = 10_000;
const ROUNDS = 3;

const SCRIPT = `
for _, condition in ipairs((obj.status or {}).conditions or {}) do
  if condition.type == "Ready" and condition.status == "True" then
    return { status = "Healthy", message = obj.metadata.name .. " is " .. condition.reason }
  end
end
return { status = "Progressing", message = "waiting" }`;

function database(index: number, resourceVersion: string): KubeObject {
  const condition = (type: string, holds: boolean) => ({
    type,
    status: holds ? "True" : "False",
    reason: holds ? "Available" : "Creating",
    lastTransitionTime: "2026-01-01T00:00:00Z",
  });
  const metadata = { name: `db-${index}`, namespace: `team-${index % 100}`, uid: `uid-${index}`, resourceVersion };
  return {
    apiVersion: "sql.example.com/v1",
    kind: "Database",
    metadata: { ...metadata, generation: 1, labels: { app: "shop", tier: "data" } },
    spec: { forProvider: { region: "eu-west-1", size: 20, tags: ["a", "b"] }, providerConfigRef: { name: "default" } },
    status: {
      atProvider: { id: `id-${index}` },
      conditions: [condition("Synced", true), condition("Ready", index % 2 === 0)],
    },
  };
}

function push(lua: LuaWasm, state: number, value: unknown): void {
  if (typeof value === "string") return void lua.lua_pushstring(state, value);
  if (typeof value === "number") return lua.lua_pushnumber(state, value);
  lua.lua_createtable(state, 0, 0);
  for (const [key, item] of Object.entries(value ?? {})) {
    push(lua, state, Array.isArray(value) ? Number(key) + 1 : key);
    push(lua, state, item);
    lua.lua_rawset(state, -3);
  }
}

/** The engine through its C interface, with no limits: a new state for each object, as in Argo CD. */
function bareStatus(lua: LuaWasm, object: KubeObject): string {
  const state = lua.luaL_newstate();
  lua.luaopen_base(state);
  push(lua, state, object);
  lua.lua_setglobal(state, "obj");
  lua.luaL_loadstring(state, SCRIPT);
  lua.lua_callk(state, 0, 1, 0, null);
  lua.lua_getfield(state, -1, "status");
  const status = lua.lua_tolstring(state, -1, null);
  lua.lua_close(state);
  return status;
}

function millisecondsFor(objects: readonly KubeObject[], statusOf: (object: KubeObject) => string | undefined): number {
  const started = process.cpuUsage();
  const healthy = objects.filter((object) => statusOf(object) === "Healthy").length;
  if (healthy !== objects.length / 2) throw new Error(`${healthy} of ${objects.length} were Healthy, not half.`);
  return process.cpuUsage(started).user / 1000;
}

/** Users' Lua checks against the bare engine on the same objects; the best of three rounds each. */
export async function measureLua(): Promise<Row[]> {
  const data = { "resource.customizations.health.sql.example.com_Database": SCRIPT };
  const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "argocd-cm", namespace: "argocd" }, data };
  const { judge } = await loadArgoSettings({ clusters: new Map([[HOME_CLUSTER, clusterFromObjects([settings], 0)]]) });
  const judged = (object: KubeObject) => Object.values(judge.verdicts(object) ?? {})[0]?.health;
  const lua = await new LuaFactory().getLuaModule();

  let [bare, changed, unchanged] = [Infinity, Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    const objects = Array.from({ length: OBJECTS }, (_, index) => database(index, String(round)));
    bare = Math.min(
      bare,
      millisecondsFor(objects, (object) => bareStatus(lua, object)),
    );
    changed = Math.min(changed, millisecondsFor(objects, judged));
    unchanged = Math.min(unchanged, millisecondsFor(structuredClone(objects), judged));
  }
  return [
    { name: "Lua checks on 10,000 resources, against the bare engine", value: changed / bare, target: 1.5, unit: "×" },
    { name: "Lua checks on 10,000 resources", value: changed, unit: "ms" },
    { name: "The same resources again, unchanged", value: unchanged, unit: "ms" },
  ];
}
