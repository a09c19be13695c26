"use client";

import { useMemo } from "react";
import { coverageText } from "@/lib/view/coverage";
import { figure } from "@/lib/view/words";
import { countOf } from "@/lib/model/message";
import type { UnitSummary } from "@/lib/model/report";
import { ChoiceFilter, TextFilter } from "@/components/controls/filters";
import { PageFrame, PageSection } from "@/components/controls/page-frame";
import { PageLink } from "@/components/controls/page-link";
import { useEstate } from "@/components/data/live-estate";
import { changeAddress, useAddress } from "@/components/data/use-address";
import { CauseList } from "./cause-list";
import { CoveragePanel } from "@/components/coverage/coverage-panel";
import { FACETS, FILTER_NAMES, filterEstate } from "./estate-filter";
import { EstateGraph } from "./estate-graph";
import { pressingStories } from "./estate-headline";
import { NoUnits } from "@/components/coverage/no-units";
import { UnitsTable } from "./units-table";
import { HeadlineBanner } from "./headline-banner";

function FilterBar({ units }: { units: UnitSummary<string>[] }) {
  const { parameters } = useAddress();
  const clear = () => changeAddress(Object.fromEntries(FILTER_NAMES.map((name) => [name, undefined])));
  return (
    <search className="-m-1 flex gap-2 overflow-x-auto p-1 [scrollbar-width:none] *:shrink-0">
      <TextFilter name="find" label="Filter by name or label" className="w-52 sm:w-64" />
      {FACETS.map(({ name, label, of }) => (
        <ChoiceFilter key={name} name={name} label={label} values={units.map(of)} />
      ))}
      {FILTER_NAMES.some((name) => parameters[name]) && (
        <button type="button" className="link px-1 text-xs" onClick={clear}>
          Clear the filters
        </button>
      )}
    </search>
  );
}

/** What is not wrong now, or not known, and so is no cause. */
function Asides() {
  const { live, stories, coverage } = useEstate();
  const latent = live
    ? pressingStories({ stories: stories.filter(({ when }) => when === "rebuild"), live: false })
    : [];
  return (
    <>
      {latent.length > 0 && (
        <>
          {" A rebuild from nothing would meet "}
          <PageLink page="/findings" parameters={{ when: "rebuild" }} className="link">
            {countOf(latent.length, pressingStories({ stories, live }).length > 0 ? "other problem" : "problem")}
          </PageLink>
          .
        </>
      )}
      <span className="block">{coverageText(coverage)}.</span>
    </>
  );
}

export function OverviewPage() {
  const estate = useEstate();
  const { parameters } = useAddress();
  const { units, causes, drawn } = useMemo(
    () => filterEstate(estate.units, pressingStories(estate), parameters),
    [estate, parameters],
  );
  if (estate.units.length === 0 && causes.length === 0) return <NoUnits />;
  const hidden = pressingStories(estate).length - causes.length;
  const share = units === estate.units ? "" : ` of ${figure(estate.units.length)}`;

  return (
    <PageFrame wide>
      <HeadlineBanner estate={estate}>
        <Asides />
      </HeadlineBanner>
      {!estate.live && <EstateGraph units={drawn} />}
      <FilterBar units={estate.units} />
      {causes.length > 0 && (
        <PageSection
          title="Causes"
          remark={hidden > 0 ? `${figure(hidden)} more outside these filters` : "Ranked by what they hold up"}
        >
          <CauseList stories={causes} units={estate.units} />
        </PageSection>
      )}
      {estate.live && <EstateGraph units={drawn} />}
      <CoveragePanel estate={estate} />
      {(estate.live || units !== estate.units) && (
        <PageSection title="Units" remark={`${figure(units.length)}${share}, worst first`}>
          <UnitsTable units={units} />
        </PageSection>
      )}
    </PageFrame>
  );
}
