import { locationOf } from "@/lib/model/names";
import type { Source } from "@/lib/model/ref";
import type { UnitSummary } from "@/lib/model/report";
import { useEstate } from "@/components/data/live-estate";
import { TextTooltip, Tooltip } from "@/components/widgets/tooltip";
import { sourceAddress } from "./web-links";

/** A file and line, linked to the Git host where there is one. */
export function SourceLink({ source, unit }: { source: Source; unit?: UnitSummary<string> }) {
  const estate = useEstate();
  // A source that names no repository is in the working folder.
  const repositories = source.repository ? [unit?.repository, estate.repository] : [estate.repository];
  const address = estate.example ? undefined : sourceAddress(source, repositories);
  const style = "font-mono text-xs wrap-anywhere";
  const repository = source.repository?.replace(/(\.git)?\/?$/, "").replace(/.*[/:]/, "");
  if (!address)
    return (
      <TextTooltip text={source.repository}>
        <span className={`${style} text-muted`}>{locationOf({ ...source, repository })}</span>
      </TextTooltip>
    );
  return (
    <Tooltip text={source.repository}>
      <a href={address} target="_blank" rel="noreferrer" className={`link ${style}`}>
        {locationOf({ file: source.file, line: source.line })}
      </a>
    </Tooltip>
  );
}
