/** An ISO 8601 date, with or without a time and a zone. */
export const TIMESTAMP = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** A timestamp without a zone is in UTC. The result is NaN for any other text, and for a day such as 31 February. */
export function parseTimestamp(text: string): number {
  const [, date, clock = "00:00", zone = "Z"] = TIMESTAMP.exec(text) ?? [];
  const exists = date !== undefined && new Date(date).toJSON()?.startsWith(date);
  return exists ? Date.parse(`${date}T${clock}${zone}`) : NaN;
}
