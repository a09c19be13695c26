import { incidentNote } from "@/lib/present/format/incident-note";
import { heldUpText } from "@/lib/view/words";
import type { Story } from "@/lib/model/finding";
import { CopyButton } from "@/components/controls/copy-button";
import { Paged } from "@/components/controls/paged";
import { useAddress } from "@/components/data/use-address";
import { UnitChips } from "@/components/controls/unit-chips";
import { Section } from "@/components/controls/section";

export function HeldUp({ story }: { story: Story<string> }) {
  const text = heldUpText(story.heldUp);
  if (!text) return null;
  return (
    <Section title={story.when === "now" ? "Held up by this" : "At risk on a rebuild"}>
      <Paged items={story.heldUp.units} size={6}>
        {(shown) => (
          <p className="flex flex-wrap items-center gap-1.5">
            {text}:
            <UnitChips units={shown} />
          </p>
        )}
      </Paged>
    </Section>
  );
}

export function CopyStory({ story }: { story: Story<string> }) {
  const { linkTo } = useAddress();
  const link = () => location.origin + linkTo("/waves", { unit: story.unit, node: story.node });
  return <CopyButton label="Copy as Markdown" text={() => incidentNote(story, link())} />;
}
