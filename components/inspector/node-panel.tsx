import type { UnitView } from "@/lib/view/views";
import { unitName, waveTitle } from "@/lib/view/words";
import type { Story } from "@/lib/model/finding";
import { describeRef } from "@/lib/model/ref";
import type { NodeReport } from "@/lib/model/report";
import { Icon, IconButton } from "@/components/widgets/icon";
import { CheckedFix, isFixable } from "@/components/findings/checked-fix";
import { FindingList } from "@/components/findings/finding-list";
import { RehearseLink } from "@/components/findings/rehearse-link";
import { Advice } from "@/components/marks/prose";
import { SourceLink } from "@/components/marks/source-link";
import { findNode, openUnit, selectNode } from "@/components/data/selection";
import { EvidenceChain } from "@/components/findings/evidence-chain";
import { ManifestButton } from "./manifests";
import { NextStep } from "@/components/findings/next-step";
import { Needs } from "./related-nodes";
import { Section } from "@/components/controls/section";
import { CopyStory, HeldUp } from "@/components/findings/story-parts";
import { SyncFacts } from "./sync-facts";
import { HealthBoxes } from "./health-boxes";

type Node = NodeReport<string>;

export interface NodePanelProps {
  view: UnitView;
  node: Node;
  detached?: boolean;
}

/** Stories come worst first. With live state, one about a rebuild does not explain the present. */
function storyOf(view: UnitView, node: Node): Story<string> | undefined {
  const names = (story: Story<string>) =>
    story.node === node.id || node.findings.some((id) => story.findings.includes(id));
  return view.stories.find((story) => names(story) && (!node.actual || story.when === "now"));
}

function NodeHeading({ view, node }: { view: UnitView; node: Node }) {
  const { ref, hoistedFrom, source, inferred, hook } = node;
  const wave = node.unit === view.unit.id ? view.unit.waves.find(({ id }) => id === node.wave) : undefined;
  const place = [
    ref.kind,
    ref.namespace,
    ref.cluster,
    wave ? waveTitle(wave) : `in ${unitName(node.unit)}`,
    hook && "hook",
  ];
  return (
    <div className="flex items-start gap-2">
      <div className="min-w-0 flex-1">
        <p className="text-xs text-muted">{place.filter(Boolean).join(" · ")}</p>
        <h2 className="text-lg leading-snug font-semibold tracking-tight">{ref.name}</h2>
        {source && <SourceLink source={source} unit={node.unit === view.unit.id ? view.unit : node.unit} />}
        {inferred && <p className="text-xs text-muted">In no manifest: {inferred}.</p>}
        {hoistedFrom && (
          <p className="text-xs text-muted">
            Moved forward from {hoistedFrom.phase} wave {hoistedFrom.wave} by the controller.
          </p>
        )}
      </div>
      <IconButton icon="close" label="Clear the selection" onClick={() => selectNode(undefined)} />
    </div>
  );
}

function Jump({ onClick, children }: { onClick: () => void; children: string }) {
  return (
    <button
      type="button"
      onClick={onClick}
      className="button h-auto justify-between py-2 text-left text-sm whitespace-normal"
    >
      {children} <Icon name="next" />
    </button>
  );
}

function CauseJump({ view, story }: { view: UnitView; story: Story<string> }) {
  const { cause, unit, node } = story;
  if (!cause || !unit) return null;
  const go = () => (findNode(view, node) ? selectNode(node) : openUnit(unit, node));
  return <Jump onClick={go}>{`Go to the cause: ${describeRef(cause)}`}</Jump>;
}

export function NodePanel({ view, node, detached }: NodePanelProps) {
  const { actual, result, child } = node;
  const story = storyOf(view, node);
  const evidence = story?.evidence.length ? story.evidence : (actual?.evidence ?? []);
  const remedy = story?.remedy ?? actual?.remedy;
  const refusal = (result?.outcome === "refused" || result?.outcome === "failed") && result.message;
  const findings = view.findings.filter((finding) => node.findings.includes(finding.id));
  const fixable = detached ? undefined : findings.find(isFixable);
  return (
    <>
      <NodeHeading view={view} node={node} />
      <HealthBoxes node={node} controller={view.unit.controller} />
      {child && <Jump onClick={() => openUnit(child)}>Open its waves</Jump>}
      {node.unit !== view.unit.id && (
        <Jump onClick={() => openUnit(node.unit, node.id)}>{`Show it in ${unitName(node.unit)}`}</Jump>
      )}
      {refusal && (
        <Section
          title={result.atDryRun ? "Refused at the dry run" : result.outcome === "refused" ? "Refused" : "Failed"}
        >
          <p className="rounded-lg bg-canvas px-2.5 py-2 font-mono text-xs leading-4.5">{refusal}</p>
        </Section>
      )}
      {story && story.node !== node.id && <CauseJump view={view} story={story} />}
      {evidence.length > 0 && (
        <Section title="Why">
          <EvidenceChain evidence={evidence} />
        </Section>
      )}
      {remedy && <NextStep remedy={remedy} />}
      {actual?.notice && <Section title="Worth knowing">{actual.notice}</Section>}
      {story?.advice && (
        <Section title="What to change in Git">
          <Advice>{story.advice}</Advice>
          {fixable && (
            <div className="flex flex-wrap gap-1.5">
              <CheckedFix key={fixable.id} finding={fixable.id} />
              <RehearseLink finding={fixable} />
            </div>
          )}
        </Section>
      )}
      {story && <HeldUp story={story} />}
      {story && view.unit.sync && <SyncFacts sync={view.unit.sync} />}
      <Needs view={view} node={node.id} />
      {node.provides && node.provides.length > 0 && <Section title="Provides">{node.provides.join(", ")}</Section>}
      <FindingList findings={findings} stories={view.stories} detached={detached} />
      <div className="sticky -bottom-4 -mx-4 mt-auto -mb-4 flex flex-wrap gap-1.5 border-t border-line bg-surface px-4 py-3 empty:hidden">
        {story && <CopyStory story={story} />}
        {!detached && <ManifestButton node={node} />}
      </div>
    </>
  );
}
