import { mean, variance } from "./moments.ts";
import { twoSidedP } from "./student.ts";

/**
 * The two-sided paired t-test (Student 1908), and the effect size dz: the mean difference in standard deviations.
 * Undefined for fewer than two differences, or when all are equal.
 */
export function pairedT(differences: readonly number[]): { p: number; dz: number } | null {
  const n = differences.length;
  const spread = n < 2 ? 0 : variance(differences);
  if (spread === 0) return null;
  const dz = mean(differences) / Math.sqrt(spread);
  return { p: twoSidedP(dz * Math.sqrt(n), n - 1), dz };
}
