import { eq, sql } from "drizzle-orm";
import type { Db } from "../../db/connection.ts";
import { judgeScores, judgments, responses } from "../../db/schema/material.ts";
import type { Study } from "../../study/study.ts";
import { storedPrompts } from "../prompts.ts";
import { responseColumns, responseOrder, storedResponses } from "../responses.ts";
import { MISSING } from "../table/cell.ts";
import { toCsv } from "../table/write.ts";
import { scoreCells, scoreHeaders } from "./score-columns.ts";

export async function promptsTable(db: Db, study: Study): Promise<string> {
  const stored = [...(await storedPrompts(db)).values()];
  // A language that has left study.yaml keeps its column.
  const dropped = stored.flatMap(({ texts }) => Object.keys(texts)).sort();
  const languages = [...new Set([...study.languages, ...dropped])];
  const rows = stored.map(({ id, texts, ...labels }) => ({
    ...Object.fromEntries(languages.map((language) => [language, texts[language] ?? MISSING])),
    ...labels,
    prompt: id,
  }));
  return toCsv<string>(["prompt", "category", ...languages, "sphere", "tags", "origin"], rows);
}

export async function responsesTable(db: Db): Promise<string> {
  const rows = [...(await storedResponses(db)).values()].map((row) => ({ ...row, text: row.text ?? MISSING }));
  return toCsv(["prompt", "model", "language", "text", "outcome"], rows);
}

export async function judgmentsTable(db: Db, study: Study): Promise<string> {
  const rows = await db
    .select({
      ...responseColumns,
      judge: judgments.judgeId,
      outcome: judgments.outcome,
      explanation: judgments.explanation,
      scores: sql<Record<string, number> | null>`(select json_object_agg(${judgeScores.dimension}, ${judgeScores.score})
        from ${judgeScores} where ${judgeScores.judgmentId} = ${judgments.id})`,
    })
    .from(judgments)
    .innerJoin(responses, eq(responses.id, judgments.responseId))
    .orderBy(...responseOrder, sql`${judgments.judgeId} collate "C"`);
  return toCsv<string>(
    ["prompt", "model", "language", "judge", "outcome", ...scoreHeaders(study), "explanation"],
    rows.map(({ scores, ...row }) => ({ ...row, ...scoreCells(scores) })),
  );
}
