export const SCALE = [1, 2, 3, 4, 5] as const;

/** One score that counts: a row of scores.csv. */
export interface ScoreRow {
  prompt: string;
  category: string;
  model: string;
  language: string;
  rater: string;
  kind: "human" | "judge";
  dimension: string;
  score: number;
}
