import { momentsOf, type PairTable } from "./pair-table.ts";
import { twoSidedP } from "./student.ts";

/** The product-moment correlation (Pearson 1895). Undefined when either side is constant. */
export function pearson(table: PairTable): number | null {
  if (table.n < 2) return null;
  const { x, y, covariance } = momentsOf(table);
  if (x.variance === 0 || y.variance === 0) return null;
  return Math.max(-1, Math.min(1, covariance / Math.sqrt(x.variance * y.variance)));
}

/** The classical two-sided p, which takes the pairs to be independent. Undefined below three pairs. */
export function pearsonP(r: number, n: number): number | null {
  return n < 3 ? null : twoSidedP(r * Math.sqrt((n - 2) / (1 - r * r)), n - 2);
}
