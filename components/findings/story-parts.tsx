import { useQuery } from "@tanstack/react-query";
import { momentOfStory } from "@/lib/features/history/outcome";
import type { SyncsView } from "@/lib/features/history/views";
import { incidentNote } from "@/lib/present/format/incident-note";
import { heldUpText } from "@/lib/view/words";
import type { Story } from "@/lib/model/finding";
import { CopyButton } from "@/components/controls/copy-button";
import { Paged } from "@/components/controls/paged";
import { useEstate } from "@/components/data/live-estate";
import { apiQuery } from "@/components/data/queries";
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
  const { linkTo, parameters } = useAddress();
  const { now } = useEstate();
  const { data: history } = useQuery({
    ...apiQuery<SyncsView>(story.unit ? "timeline" : "syncs", { root: parameters.root, id: story.unit }),
    enabled: story.when === "now",
  });
  function note() {
    const at = history ? momentOfStory(story, history, now)?.toString() : parameters.at;
    return incidentNote(story, location.origin + linkTo("/waves", { unit: story.unit, node: story.node, at }), now);
  }
  return <CopyButton label="Copy as Markdown" text={note} />;
}
