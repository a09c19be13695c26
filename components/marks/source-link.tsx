import { locationOf } from "@/lib/model/names";
import type { Source } from "@/lib/model/ref";
import type { UnitSummary } from "@/lib/model/report";
import { useEstate } from "@/components/data/live-estate";
import { TextTooltip, Tooltip } from "@/components/widgets/tooltip";
import { sourceAddress } from "./source-address";

interface SourceLinkProps {
  source: Source;
  /** The unit that applies the file, or its id. Units can follow one repository at different commits. */
  unit?: UnitSummary<string> | string;
}

/** A file and line, linked to the Git host where there is one. */
export function SourceLink({ source, unit }: SourceLinkProps) {
  const { units, repository: working, example } = useEstate();
  const holder = typeof unit === "string" ? units.find(({ id }) => id === unit) : unit;
  const repositories = [
    holder?.repository,
    { ...working, isWorkingFolder: true },
    ...units.map(({ repository }) => repository),
  ];
  const address = example ? undefined : sourceAddress(source, repositories);
  const repository = source.repository?.replace(/(\.git)?\/?$/, "").replace(/.*[/:]/, "");
  const style = "font-mono text-xs wrap-anywhere";
  const location = locationOf({ ...source, repository })
    .split(/(?<=\/)/)
    .flatMap((part, index) => [part, <wbr key={index} />]);
  if (!address)
    return (
      <TextTooltip text={source.repository}>
        <span className={`${style} text-muted`}>{location}</span>
      </TextTooltip>
    );
  const isEdited = working?.modified && !source.repository;
  return (
    <Tooltip text={isEdited ? "Opens the last commit, without the working folder’s edits" : source.repository}>
      <a href={address} target="_blank" rel="noreferrer" className={`link ${style}`}>
        {location}
      </a>
    </Tooltip>
  );
}
