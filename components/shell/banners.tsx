import type { ReactNode } from "react";
import { listSome, timeText } from "@/lib/format/names";
import { markOf, type Mark } from "@/lib/layout/marks";
import { useLiveEstate } from "../data/live-estate";
import { changeAddress, useAddress } from "../data/use-address";
import { Age } from "../marks/age";
import { StateIcon } from "../marks/state-mark";

function Banner({ mark, children }: { mark: Mark; children: ReactNode }) {
  return (
    <div
      role={mark.tone === "bad" ? "alert" : "status"}
      data-tone={mark.tone}
      className="flex gap-2 border-t border-tint bg-wash px-4 py-2"
    >
      <StateIcon mark={mark} className="mt-1" />
      <p className="min-w-0 wrap-anywhere">{children}</p>
    </div>
  );
}

/** Whatever limits the trust in every page. */
export function Banners() {
  const { estate, freshness } = useLiveEstate();
  const { at } = useAddress().parameters;
  if (!estate || !freshness) return null;
  return (
    <>
      {freshness.warning && (
        <Banner mark={freshness.mark}>
          {freshness.since !== undefined && (
            <strong className="font-semibold text-tone">
              Stale for <Age since={freshness.since} />.{" "}
            </strong>
          )}
          {freshness.warning}
        </Banner>
      )}
      {at && (
        <Banner mark={markOf("unknown", "replay", "ring")}>
          This is a replay of <strong className="font-semibold">{timeText(estate.now)}</strong>.{" "}
          <button type="button" className="link" onClick={() => changeAddress({ at: undefined })}>
            Back to now
          </button>
        </Banner>
      )}
      {estate.loading.length > 0 && (
        <Banner mark={markOf("busy", "reading")}>
          Still reading {listSome(estate.loading, 3)}. What is shown is partial.
        </Banner>
      )}
      {estate.notices.map((notice) => (
        <Banner key={notice} mark={markOf("warn", "notice")}>
          {notice}
        </Banner>
      ))}
    </>
  );
}
