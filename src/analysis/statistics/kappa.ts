import { round9 } from "./moments.ts";
import { momentsOf, type PairTable } from "./pair-table.ts";

/**
 * Quadratic-weighted kappa (Cohen 1968) on whole scores, halves rounded up. Undefined when both sides always give one
 * and the same score.
 */
export function quadraticKappa(table: PairTable): number | null {
  if (table.n === 0) return null;
  const { x, y, covariance } = momentsOf({ ...table, xs: table.xs.map(Math.round), ys: table.ys.map(Math.round) });
  // The mean squared difference between unrelated pairs; that between actual pairs is less by twice the covariance.
  const byChance = x.variance + y.variance + (x.mean - y.mean) ** 2;
  return round9(byChance) === 0 ? null : (2 * covariance) / byChance;
}
