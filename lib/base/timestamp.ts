/** An ISO 8601 date, with or without a time and a zone. */
export const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** Without a zone it is UTC, as every time in Kubernetes is. NaN for anything else, such as 31 February. */
export function parseMoment(text: string): number {
  const [, date, clock = "00:00", zone = "Z"] = MOMENT.exec(text) ?? [];
  const exists = date !== undefined && new Date(date).toJSON()?.startsWith(date);
  return exists ? Date.parse(`${date}T${clock}${zone}`) : NaN;
}
