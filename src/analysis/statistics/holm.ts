/** Holm's (1979) step-down adjustment, in the order given. A null stays null and is not counted in the family. */
export function holm(pValues: readonly (number | null)[]): (number | null)[] {
  const ranked = pValues.flatMap((p, position) => (p === null ? [] : [{ p, position }])).sort((a, b) => a.p - b.p);
  const adjusted = pValues.map((): number | null => null);
  let highest = 0;
  ranked.forEach(({ p, position }, rank) => {
    highest = Math.max(highest, Math.min(1, p * (ranked.length - rank)));
    adjusted[position] = highest;
  });
  return adjusted;
}
