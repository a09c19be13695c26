import { incidentNote } from "@/lib/format/incident-note";
import { resourceCount, unitCount } from "@/lib/layout/words";
import type { Story } from "@/lib/model/finding";
import { CopyButton } from "../controls/copy-button";
import { PageLink } from "../controls/page-link";
import { Paged } from "../controls/paged";
import { useAddress } from "../data/use-address";
import { Section } from "./section";

export function unitName(id: string): string {
  return id.split("/").slice(2).join("/");
}

export function heldUpText({ units, resources }: Story["heldUp"]): string | undefined {
  if (units.length === 0) return undefined;
  const what = resources >= units.length ? `${resourceCount(resources)} in ` : "";
  return what + unitCount(units.length);
}

export function HeldUp({ story }: { story: Story<string> }) {
  const text = heldUpText(story.heldUp);
  if (!text) return null;
  return (
    <Section title={story.when === "now" ? "Held up by this" : "At risk on a rebuild"}>
      <Paged items={story.heldUp.units} size={6}>
        {(shown) => (
          <p className="flex flex-wrap items-center gap-1.5">
            {text}:
            {shown.map((unit) => (
              <PageLink
                key={unit}
                page="/waves"
                parameters={{ unit }}
                className="chip py-1 text-xs text-ink hover:underline"
              >
                {unitName(unit)}
              </PageLink>
            ))}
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
