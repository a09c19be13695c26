import type { ReactNode } from "react";
import { listSome } from "@/lib/model/names";
import { markOf, type Mark } from "@/lib/view/marks";
import { useLiveEstate } from "@/components/data/live-estate";
import { Age } from "@/components/marks/age";
import { Prose } from "@/components/marks/prose";
import { StateIcon } from "@/components/marks/state-mark";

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
      {estate.loading.length > 0 && (
        <Banner mark={markOf("busy", "reading")}>
          Still reading {listSome(estate.loading, 3)}. What is shown is partial.
        </Banner>
      )}
      {estate.notices.map((notice) => (
        <Banner key={notice} mark={markOf("warn", "notice")}>
          <Prose>{notice}</Prose>
        </Banner>
      ))}
    </>
  );
}
