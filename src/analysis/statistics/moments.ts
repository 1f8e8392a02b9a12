/** Rounds away floating-point error, so that values equal on paper tie. */
export function round9(value: number): number {
  return Math.round(value * 1e9) / 1e9 + 0;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Sum over count, because a running mean can break exact ties. Needs one value or more. */
export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** With divisor n − 1, and exactly 0 for values that differ by floating-point error alone. Needs two values or more. */
export function variance(values: readonly number[]): number {
  const centre = mean(values);
  const result = sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
  return round9(Math.sqrt(result)) === 0 ? 0 : result;
}

/** Interpolates linearly between order statistics (Hyndman and Fan 1996, type 7). Undefined without values. */
export function quantile(values: readonly number[], share: number): number | null {
  const sorted = Float64Array.from(values).sort();
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)];
  const above = sorted[Math.ceil(position)];
  return below === undefined || above === undefined ? null : below + (above - below) * (position % 1);
}
