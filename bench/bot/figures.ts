export function verdict(met: boolean, figures: string): void {
  console.log(`${met ? "ok  " : "MISS"} ${figures}`);
  if (!met) process.exitCode = 1;
}

/** A figure that has no target. */
export function note(figures: string): void {
  console.log(`     ${figures}`);
}

/** By nearest rank. Not a number when there are no values, which misses every target. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}
