import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

/** Student's t, with any positive degrees of freedom. Taken from the lower tail, which stays accurate far out. */
export function twoSidedP(t: number, df: number): number {
  return 2 * tCdf(-Math.abs(t), df);
}

/** How far an interval of this level reaches on each side of its estimate. */
export function halfWidth(se: number, df: number, level: number): number {
  return se * tQuantile((1 + level) / 2, df);
}
