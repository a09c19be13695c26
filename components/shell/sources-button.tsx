import { useState } from "react";
import { timeText } from "@/lib/model/names";
import { clusterName } from "@/lib/view/words";
import { countOf } from "@/lib/model/message";
import { Icon } from "@/components/widgets/icon";
import { useLiveEstate } from "@/components/data/live-estate";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { StatePill } from "@/components/marks/state-mark";
import { NO_SELECTION } from "@/components/data/selection";
import { TextTooltip, Tooltip } from "@/components/widgets/tooltip";
import { revisionText, SourcesDialog } from "./sources-dialog";

/** The replay label takes the place of the live label, so that the page does not move while a moment is dragged. */
function ReplayPill({ moment }: { moment: number }) {
  const [day, ...time] = timeText(moment).split(" ");
  return (
    <p
      role="status"
      data-tone="unknown"
      className="flex h-8 min-w-0 items-center gap-2 rounded-lg bg-tone pr-1 pl-2.5 text-xs font-medium whitespace-nowrap text-surface"
    >
      <span className="truncate tabular-nums">
        Replay
        <span className="max-md:hidden lg:max-xl:hidden">
          {" "}
          of <span className="xl:max-2xl:hidden">{day}</span> {time.join(" ")}
        </span>
      </span>
      <button type="button" className="button h-6 px-2" onClick={() => changeAddress({ at: undefined })}>
        Back to now
      </button>
    </p>
  );
}

/** The root, the cluster, the revision and how fresh they are. */
export function SourcesButton() {
  const { estate, freshness } = useLiveEstate();
  const { at } = useAddress().parameters;
  const [open, setOpen] = useState(false);
  if (!estate || !freshness) return null;
  if (at) return <ReplayPill moment={estate.now} />;
  const connected = estate.clusters.filter((cluster) => cluster.connection);
  const cluster = connected.length > 1 ? countOf(connected.length, "cluster") : connected.map(clusterName)[0];
  const facts = [
    { icon: "cluster", text: cluster },
    { icon: "branch", text: revisionText(estate) },
  ] as const;
  return (
    <>
      {estate.example && (
        <TextTooltip text="A bundled example, not your cluster">
          <span
            data-tone="unknown"

            className="chip shrink-0 bg-wash px-2 py-1 text-xs text-tone"
          >
            Example
          </span>
        </TextTooltip>
      )}
      {estate.roots.length > 1 && (
        <select
          aria-label="Root"
          value={estate.root}
          onChange={({ target }) => changeAddress({ root: target.value, unit: undefined, ...NO_SELECTION })}
          className="field max-w-56 truncate text-xs"
        >
          {estate.roots.map((root) => (
            <option key={root}>{root}</option>
          ))}
        </select>
      )}
      <Tooltip text="What Wavegate has read">
        <button
          type="button"

          onClick={() => setOpen(true)}
          className="flex h-8 items-center gap-3 rounded-lg px-1 text-xs text-muted hover:bg-sunken md:min-w-0 md:pl-2"
        >
          {facts
            .filter(({ text }) => text)
            .map(({ icon, text }) => (
              <span key={icon} className="flex min-w-0 items-center gap-1.5 max-md:hidden lg:max-xl:hidden">
                <Icon name={icon} />
                <span className="max-w-48 truncate">{text}</span>
              </span>
            ))}
          <StatePill mark={freshness.mark} />
        </button>
      </Tooltip>
      {open && <SourcesDialog estate={estate} onClose={() => setOpen(false)} />}
    </>
  );
}
