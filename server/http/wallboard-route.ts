import type { WallboardView } from "@/lib/features/wallboard/views";
import { filterFrom } from "@/lib/features/wallboard/filter";
import { wallboardOf } from "@/lib/features/wallboard/wallboard";
import type { Call } from "./route";

export function wallboardRoute(call: Call): WallboardView {
  const query = new URL(call.request.url).searchParams;
  const filter = filterFrom((name) => query.getAll(name));
  return wallboardOf(call.feed().current().estate, filter, Date.now());
}
