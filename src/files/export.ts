import { getTableColumns } from "drizzle-orm";
import type { Db } from "../db/connection.ts";
import { botScores, humanScores, inSnapshot, judgesScores } from "../db/results.ts";
import { calls } from "../db/schema/jobs.ts";
import { studyChanges } from "../db/schema/study.ts";
import type { Study } from "../study/study.ts";
import { judgmentsTable, promptsTable, responsesTable } from "./export/material.ts";
import { completionCodesTable, promptReviewsTable, ratersTable, ratingsTable } from "./export/raters.ts";
import { redact, withoutCredentials } from "./redact.ts";
import { SCORE_COLUMNS } from "./scores-file.ts";
import { toCsv } from "./table/write.ts";

export const COMPLETION_CODES_FILE = "private-completion-codes.csv";

async function callsTable(db: Db): Promise<string> {
  const { id, runId, promptId, modelId, ...details } = getTableColumns(calls);
  const fields = { call: id, run: runId, prompt: promptId, model: modelId, ...details };
  const rows = await db.select(fields).from(calls).orderBy(id);
  return toCsv<string>(
    Object.keys(fields),
    rows.map((row) => ({ ...row, settings: JSON.stringify(row.settings), detail: redact(row.detail ?? "") })),
  );
}

async function changesTable(db: Db): Promise<string> {
  const rows = await db.select().from(studyChanges).orderBy(studyChanges.id);
  const shown = (json: string | null): string => withoutCredentials(json ?? "");
  return toCsv(
    ["at", "key", "before", "after"],
    rows.map((row) => ({ ...row, before: shown(row.before), after: shown(row.after) })),
  );
}

/**
 * The study as CSV files, by name, from one moment. Every file is there even when it has no rows, so that an export
 * over an earlier one leaves nothing stale, such as the scores of a rater who has since withdrawn.
 */
export function exportTables(db: Db, study: Study): Promise<Record<string, string>> {
  return inSnapshot(db, async (tx) => {
    const { human, beside } = await humanScores(tx);
    return {
      "scores.csv": toCsv(SCORE_COLUMNS, [...human, ...(await judgesScores(tx))]),
      "responses.csv": await responsesTable(tx),
      "prompts.csv": await promptsTable(tx, study),
      "scores-published.csv": toCsv(SCORE_COLUMNS, beside.published ?? []),
      "scores-imported.csv": toCsv(SCORE_COLUMNS, beside.imported ?? []),
      "scores-excluded.csv": toCsv(SCORE_COLUMNS, await botScores(tx, "excluded")),
      "judgments.csv": await judgmentsTable(tx, study),
      "ratings.csv": await ratingsTable(tx, study),
      "raters.csv": await ratersTable(tx),
      "prompt-reviews.csv": await promptReviewsTable(tx),
      "study-changes.csv": await changesTable(tx),
      "calls.csv": await callsTable(tx),
      [COMPLETION_CODES_FILE]: await completionCodesTable(tx),
    };
  });
}
