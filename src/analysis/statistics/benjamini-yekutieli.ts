import { sum } from "./moments.ts";

/** How many hypotheses the step-up procedure of Benjamini and Yekutieli (2001) rejects at a false discovery rate. */
export function benjaminiYekutieli(pValues: readonly number[], rate: number): number {
  const step = rate / (pValues.length * sum(pValues.map((_, index) => 1 / (index + 1))));
  return pValues.toSorted((a, b) => a - b).findLastIndex((p, index) => p <= (index + 1) * step) + 1;
}
