"use client";

import { memo, useDeferredValue, useEffect } from "react";
import type { UnitView } from "@/lib/view/views";
import { useEstate } from "@/components/data/live-estate";
import { useUnit } from "@/components/data/queries";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { PendingUnit } from "@/components/coverage/no-such-unit";
import { NoUnits } from "@/components/coverage/no-units";
import { UnitTimeline } from "@/components/timeline/unit-timeline";
import { Answer } from "@/components/workspace/answer";
import { UnitDrawer } from "./unit-drawer";
import { UnitList } from "./unit-list";
import { useKeptFocus } from "./use-kept-focus";
import { UnitTrail } from "@/components/workspace/unit-trail";
import { UnitWorkspace } from "@/components/workspace/unit-workspace";

/** The workspace is drawn again when its own unit changes, not when any other does. */
const LiveWorkspace = memo(function LiveWorkspace({ view }: { view: UnitView }) {
  return (
    <UnitWorkspace
      view={view}
      heading={<UnitTrail unit={view.unit} />}
      answer={<Answer headline={view.unit.headline} />}
      below={
        // On a phone, the root cause comes first. The chart has a page of its own.
        <div className="contents max-sm:hidden">
          <UnitTimeline unit={view.unit} />
        </div>
      }
    />
  );
});

export function WavesPage() {
  const estate = useEstate();
  const chosen = useAddress().parameters.unit;
  const id = chosen ?? estate.units[0]?.id;
  const { data: view, error } = useUnit(id);
  // React draws a deferred update in slices, so a large unit's first layout does not make one long task.
  const hasArrived = useDeferredValue(view !== undefined);
  const start = useKeptFocus(view?.unit.id);

  // The worst unit is pinned once it is shown, so that the page stays with it as it recovers.
  const settled = estate.loading.length === 0;
  useEffect(() => {
    if (!chosen && id && settled) changeAddress({ unit: id }, "replace");
  }, [chosen, id, settled]);

  if (!id) return <NoUnits />;
  return (
    <div className="group/waves flex min-h-0 flex-1">
      <div ref={start} tabIndex={-1} className="flex min-w-0 flex-1 outline-none">
        {view && hasArrived && !(error && !estate.units.some((unit) => unit.id === id)) ? (
          <LiveWorkspace view={view} />
        ) : (
          <PendingUnit id={id} error={error} />
        )}
      </div>
      <UnitDrawer>{(toggle) => <UnitList units={estate.units} current={id} toggle={toggle} />}</UnitDrawer>
    </div>
  );
}
