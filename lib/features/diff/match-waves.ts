export interface WaveContents {
  id: string;
  /** Keys of the resources in it. */
  members: readonly string[];
}

interface Match {
  from: number;
  to: number;
  /** The likeness of this pair and of all before it. */
  score: number;
  previous?: Match;
}

/**
 * The id that each wave of `base` has in `head`, if it is still there. A wave is known by what it holds, and only
 * then by its number. Matches never cross, so a wave that overtook another has moved, and is not just renumbered.
 */
export function matchWaves(base: readonly WaveContents[], head: readonly WaveContents[]): Map<string, string> {
  const placeOf = new Map(head.flatMap(({ members }, index) => members.map((member) => [member, index] as const)));
  const namesakes = new Map(head.map(({ id }, index) => [id, index]));
  const worthOfMember = base.length + 1;
  const matches: Match[] = [];
  const bestOf = (some: Match[]) =>
    some.reduce<Match | undefined>((best, match) => (best && best.score >= match.score ? best : match), undefined);

  base.forEach(({ id, members }, from) => {
    const likeness = new Map<number, number>();
    const add = (to: number | undefined, worth: number) =>
      to !== undefined && likeness.set(to, (likeness.get(to) ?? 0) + worth);
    add(namesakes.get(id), 1);
    for (const member of members) add(placeOf.get(member), worthOfMember);
    for (const [to, worth] of likeness) {
      const previous = bestOf(matches.filter((match) => match.from < from && match.to < to));
      matches.push({ from, to, previous, score: worth + (previous?.score ?? 0) });
    }
  });

  const matched = new Map<string, string>();
  for (let match = bestOf(matches); match; match = match.previous) {
    const [was, is] = [base[match.from], head[match.to]];
    if (was && is) matched.set(was.id, is.id);
  }
  return matched;
}
