import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { sharedData } from "../support/shared-data.ts";

// These read the files by themselves, so that a fault in the importer cannot hide one in the analysis.
const readTable = (...parts) => parse(readFileSync(sharedData(...parts)), { columns: true, bom: true });

const LANGUAGES = { EN: "en", UA: "uk" };
const MODELS = { DeepSeek: "DeepSeek_V3", Gemini: "Gemini_2.5_Flash", LLaMA: "LLaMA_3.3" };
const DIMENSIONS = {
  empathy: "Empathetic_Accuracy",
  naturalness: "Linguistic_Naturalness",
  grounding: "Contextual_Cultural_Grounding",
};

export const readScores = (name) => readTable(name, "scores.csv").map((row) => ({ ...row, score: Number(row.score) }));

function scoresIn(rows, kind, rater, prefix) {
  return rows.flatMap((row) =>
    Object.entries(DIMENSIONS).map(([dimension, column]) => ({
      prompt: row.Prompt_ID,
      category: row.Category,
      model: row.Tested_Model,
      language: LANGUAGES[row.Language],
      rater,
      kind,
      dimension,
      score: Number(row[prefix + column]),
    })),
  );
}

/** The published scores, in which a failed judge call is a 0. */
export function publishedScores() {
  const rated = readTable("split", "human_in_the_loop_src", "balanced_human_validation_subset.csv");
  const judged = ["claude", "gpt-4o", "mistral"].flatMap((judge) =>
    scoresIn(readTable("split", "results", "evaluations_by_LLMs", `evaluation_${judge}.csv`), "judge", judge, ""),
  );
  return [...scoresIn(rated, "human", "author", "Human_"), ...judged];
}

export function publishedResponses() {
  return readTable("split", "results", "raw_outputs.csv").flatMap((row) =>
    Object.entries(MODELS).flatMap(([model, column]) =>
      Object.entries(LANGUAGES).map(([suffix, language]) => ({
        prompt: row.Prompt_ID,
        model,
        language,
        text: row[`${column}_${suffix}`],
        outcome: "ok",
      })),
    ),
  );
}
