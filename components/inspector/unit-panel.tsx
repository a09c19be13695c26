import type { UnitView } from "@/lib/view/views";
import { timeText } from "@/lib/model/names";
import { gateMark } from "@/lib/view/marks";
import { CONTROLLER_NAMES, shortHashes, waveTitle } from "@/lib/view/words";
import type { UnitSummary, WaveSummary } from "@/lib/model/report";
import { IconButton } from "@/components/widgets/icon";
import { Paged } from "@/components/controls/paged";
import { FindingList } from "@/components/findings/finding-list";
import { Prose } from "@/components/marks/prose";
import { SourceLink } from "@/components/marks/source-link";
import { StatePill } from "@/components/marks/state-mark";
import { selectNode } from "@/components/data/selection";
import { EvidenceChain } from "@/components/findings/evidence-chain";
import { NextStep } from "@/components/findings/next-step";
import { Facts, Section } from "@/components/controls/section";
import { CopyStory, HeldUp } from "@/components/findings/story-parts";
import { SyncFacts } from "./sync-facts";
import { UnresolvedList } from "@/components/coverage/unresolved-list";

const CONTENTS_WORDS: Record<UnitSummary["contents"], string> = {
  git: "From Git",
  inventory: "From the controller's own list",
  unread: "Could not be read",
};

function GateRow({ wave }: { wave: WaveSummary<string> }) {
  if (!wave.gate) return null;
  return (
    <div>
      <p className="flex items-center justify-between font-medium">
        After {waveTitle(wave)} <StatePill mark={gateMark(wave.gate)} />
      </p>
      <p className="mt-0.5 text-xs leading-4.5 text-muted">
        <Prose>{wave.gate.why}</Prose>
      </p>
    </div>
  );
}

export function GatePanel({ wave }: { wave: WaveSummary<string> }) {
  return (
    <>
      <div className="flex items-center justify-between">
        <h2 className="text-lg font-semibold tracking-tight">Gate</h2>
        <IconButton icon="close" label="Clear the selection" onClick={() => selectNode(undefined)} />
      </div>
      <GateRow wave={wave} />
      <p className="text-muted">
        A gate holds if passing it proves that the operators and CRDs before it are ready. Otherwise it leaks, and the
        next wave can go too early.
      </p>
    </>
  );
}

function UnitFacts({ unit }: { unit: UnitSummary<string> }) {
  const { revision, newerRevision } = unit.repository ?? {};
  return (
    <Facts
      facts={[
        ["Destination", [unit.cluster, unit.namespace].filter(Boolean).join(" / ")],
        ["Project", unit.project],
        ["Contents", CONTENTS_WORDS[unit.contents] + (revision ? ` at ${shortHashes(revision)}` : "")],
        ["Git has moved on", newerRevision && `to ${shortHashes(newerRevision)}`],
        ["Silenced", unit.silenced && `${unit.silenced.reason}, until ${timeText(unit.silenced.until)}`],
      ]}
    />
  );
}

export function UnitPanel({ view, detached }: { view: UnitView; detached?: boolean }) {
  const { unit } = view;
  const story = view.stories.find(({ id, when }) => id === unit.headline.story && when === "now");
  const gated = unit.waves.filter((wave) => wave.gate);
  return (
    <>
      <div>
        <p className="text-xs text-muted">
          {CONTROLLER_NAMES[unit.controller]} {unit.ref.kind} · {unit.ref.namespace}
        </p>
        <h2 className="text-lg leading-snug font-semibold tracking-tight">{unit.ref.name}</h2>
        {unit.source && <SourceLink source={unit.source} unit={unit.parent} />}
      </div>
      <UnitFacts unit={unit} />
      {story && (
        <div>
          <CopyStory story={story} />
        </div>
      )}
      {story && story.evidence.length > 0 && (
        <Section title="Why">
          <EvidenceChain evidence={story.evidence} />
        </Section>
      )}
      {story?.remedy && <NextStep remedy={story.remedy} />}
      {story && <HeldUp story={story} />}
      {unit.sync && <SyncFacts sync={unit.sync} />}
      <FindingList findings={view.findings} stories={view.stories} detached={detached} />
      {gated.length > 0 && (
        <Section title="Gates">
          <Paged items={gated} size={8}>
            {(shown) => shown.map((wave) => <GateRow key={wave.id} wave={wave} />)}
          </Paged>
        </Section>
      )}
      {view.unresolved.length > 0 && view.nodes.length > 0 && (
        <Section title="Could not be read">
          <UnresolvedList unresolved={view.unresolved} />
        </Section>
      )}
    </>
  );
}
