import type { Study } from "../../study/study.ts";

/** The prefix keeps a dimension named, say, "comment" apart from the column of that name. */
const header = (dimension: string): string => `score_${dimension}`;

export function scoreHeaders(study: Study): string[] {
  return study.dimensions.map(({ id }) => header(id));
}

export function scoreCells(scores: Record<string, number> | null): Record<string, number> {
  return Object.fromEntries(Object.entries(scores ?? {}).map(([dimension, score]) => [header(dimension), score]));
}
