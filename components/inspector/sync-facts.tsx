import { countOf } from "@/lib/model/message";
import type { SyncSummary } from "@/lib/model/report";
import { Age } from "@/components/marks/age";
import { shortHashes } from "@/lib/view/words";
import { Facts, Section } from "@/components/controls/section";
import { TextTooltip } from "@/components/widgets/tooltip";

type Sync = SyncSummary<string>;

const PHASE_WORDS: Record<Sync["phase"], string> = {
  never: "Never synced",
  blocked: "Cannot start",
  running: "Running",
  retrying: "Failed, and will retry",
  succeeded: "Succeeded",
  failed: "Gave up",
  suspended: "Suspended",
  unknown: "Unknown",
};

function retriesText({ phase, retriesLeft }: Sync): string | undefined {
  if (retriesLeft === undefined || phase === "succeeded" || phase === "never") return undefined;
  if (retriesLeft === "endless") return "No limit";
  return retriesLeft === 0 || phase === "failed" ? "None left" : `${countOf(retriesLeft, "retry", "retries")} left`;
}

export function SyncFacts({ sync }: { sync: Sync }) {
  const time = sync.finishedAt ?? sync.startedAt;
  const attempt = sync.attempt && sync.attempt > 1 ? ` (attempt ${sync.attempt})` : "";
  return (
    <Section title="Sync">
      <Facts
        facts={[
          ["State", PHASE_WORDS[sync.phase] + attempt],
          ["Retries", retriesText(sync)],
          [
            !sync.finishedAt ? "Started" : sync.phase === "retrying" ? "Last try" : "Ended",
            time && (
              <>
                <Age since={time} /> ago
              </>
            ),
          ],
          ["Revision", sync.revision && shortHashes(sync.revision)],
          ["Queued", sync.queuedRevision && `${shortHashes(sync.queuedRevision)} waits until this sync ends`],
        ]}
      />
      {sync.message && sync.phase !== "succeeded" && (
        <TextTooltip text={sync.message}>
          <p className="line-clamp-4 text-xs text-muted">{sync.message}</p>
        </TextTooltip>
      )}
    </Section>
  );
}
