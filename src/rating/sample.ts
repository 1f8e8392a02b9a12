import { and, eq, inArray, notExists, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, lock } from "../db/connection.ts";
import { readFact, writeFact } from "../db/facts.ts";
import { importedScores, models, prompts, promptTexts, responses } from "../db/schema/material.ts";
import { raters } from "../db/schema/raters.ts";
import { assignments, samplePrompts, slots } from "../db/schema/rating.ts";
import { escapeRegExp } from "../study/blind.ts";
import { seededFraction } from "../study/random.ts";
import { isCallable, type Study } from "../study/study.ts";

interface Candidate {
  id: string;
  category: string;
}

/**
 * Extends `kept` to `size` prompts, always from the category that has the fewest so far. Each category has one seeded
 * order, so a larger sample starts with the smaller one, and every beginning of it is stratified too.
 */
export function stratifiedSample<T extends Candidate>(all: T[], size: number, seed: number, kept: T[] = []): T[] {
  const sample = [...kept];
  const keptIds = new Set(kept.map(({ id }) => id));
  const strata = new Map<string, { taken: number; rest: T[] }>();
  const ordered = all
    .map((prompt) => ({
      prompt,
      category: seededFraction(seed, prompt.category),
      own: seededFraction(seed, prompt.id),
    }))
    .sort((a, b) => a.category - b.category || b.own - a.own);
  for (const { prompt } of ordered) {
    const stratum = strata.get(prompt.category) ?? { taken: 0, rest: [] };
    strata.set(prompt.category, stratum);
    if (keptIds.has(prompt.id)) stratum.taken++;
    else stratum.rest.push(prompt);
  }
  while (sample.length < size) {
    const [stratum] = [...strata.values()].filter(({ rest }) => rest.length > 0).sort((a, b) => a.taken - b.taken);
    const next = stratum?.rest.pop();
    if (!stratum || !next) break;
    stratum.taken++;
    sample.push(next);
  }
  return sample;
}

/** Returns a test of whether a prompt is about war, by its tag or by a keyword in any of its languages. */
export function warDetector(study: Study): (prompt: { tags: string[]; texts: string[] }) => boolean {
  const keywords = study.care.warKeywords.map((word) => escapeRegExp(word).replaceAll("\\*", "\\p{L}*"));
  const pattern = new RegExp(`(?<!\\p{L})(?:${keywords.join("|") || "(?!)"})(?!\\p{L})`, "iu");
  return ({ tags, texts }) => tags.includes("war") || texts.some((text) => pattern.test(text));
}

export interface PromptInFull extends Candidate {
  tags: string[];
  /** In the order of the study's languages. */
  texts: string[];
}

/** The prompts that exist in every language of the study. */
export function completePrompts(db: Db, study: Study, only?: SQL): Promise<PromptInFull[]> {
  const position = sql`array_position(${sql.param(study.languages)}::text[], ${promptTexts.language})`;
  const texts = sql<string[]>`array_agg(${promptTexts.text} order by ${position})`;
  return db
    .select({ id: prompts.id, category: prompts.category, tags: prompts.tags, texts })
    .from(prompts)
    .innerJoin(promptTexts, eq(promptTexts.promptId, prompts.id))
    .where(and(inArray(promptTexts.language, study.languages), only))
    .groupBy(prompts.id)
    .having(sql`count(*) = ${study.languages.length}`);
}

function isRatable(db: Db, study: Study): SQL {
  const listed = study.humanSample.models ?? study.models.map(({ id }) => id);
  const imported = db.select({ id: models.id }).from(models).where(eq(models.imported, true));
  const alsoImported = study.humanSample.models ? sql`false` : inArray(responses.modelId, imported);
  return sql`${responses.outcome} = 'ok' and ${responses.text} is not null
    and ${inArray(responses.language, study.languages)} and (${inArray(responses.modelId, listed)} or ${alsoImported})`;
}

async function fillSlots(db: Db, study: Study, which: SQL): Promise<void> {
  await db.execute(sql`
    insert into ${slots} (response_id, prompt_id, model_id, language, category, war, rank, wanted, taken)
    select ${responses.id}, ${responses.promptId}, ${responses.modelId}, ${responses.language}, ${prompts.category},
      ${samplePrompts.war}, ${samplePrompts.rank}, ${study.humanSample.ratersPerResponse}::smallint,
      (select count(*) from ${assignments} where ${assignments.responseId} = ${responses.id} and ${assignments.holdsSlot})
    from ${responses}
    join ${samplePrompts} on ${samplePrompts.promptId} = ${responses.promptId}
    join ${prompts} on ${prompts.id} = ${responses.promptId}
    where ${isRatable(db, study)} and ${which}
    on conflict (response_id) do update
      set category = excluded.category, war = excluded.war, rank = excluded.rank, wanted = excluded.wanted
      where (slots.category, slots.war, slots.rank, slots.wanted)
        <> (excluded.category, excluded.war, excluded.rank, excluded.wanted)`);
}

/** Makes a response that was just stored ratable, if its prompt is in the sample. */
export function openSlot(db: Db, study: Study, responseId: number): Promise<void> {
  return fillSlots(db, study, eq(responses.id, responseId));
}

function candidateFilter(db: Db, study: Study): SQL | undefined {
  const answered = db.select({ id: responses.promptId }).from(responses);
  if (study.humanSample.prompts === "published") {
    const rated = answered.innerJoin(importedScores, eq(importedScores.responseId, responses.id));
    return inArray(prompts.id, rated.where(eq(importedScores.source, "published")));
  }
  // With no model to call, a prompt without responses would take a place in the sample and never fill it.
  return study.models.some(isCallable) ? undefined : inArray(prompts.id, answered.where(isRatable(db, study)));
}

/** Once rating has begun, new prompts or a new size never displace a prompt, and a rated prompt always stays. */
async function promptsToKeep(db: Db, study: Study, size: number): Promise<string[]> {
  const begun = await db
    .selectDistinct({ id: responses.promptId })
    .from(assignments)
    .innerJoin(raters, and(eq(raters.id, assignments.raterId), eq(raters.pilot, false)))
    .innerJoin(responses, eq(responses.id, assignments.responseId));
  if (begun.length === 0) return [];
  const rated = new Set(begun.map(({ id }) => id));
  const drawn = await readFact(db, "sample", z.object({ seed: z.number() }));
  const sameDraw = drawn?.seed === study.humanSample.seed && study.humanSample.prompts !== "published";
  const current = await db.select().from(samplePrompts).orderBy(samplePrompts.rank);
  return current.map(({ promptId }) => promptId).filter((id, rank) => rated.has(id) || (sameDraw && rank < size));
}

/** Brings the sample and its slots in line with study.yaml and with the prompts and responses now stored. */
export async function syncSample(db: Db, study: Study): Promise<void> {
  await db.transaction(async (tx) => {
    await lock(tx, "sample");
    const { prompts: asked, seed } = study.humanSample;
    const size = asked === "published" ? Number.POSITIVE_INFINITY : asked;
    const keptIds = await promptsToKeep(tx, study, size);
    const filter = candidateFilter(tx, study);
    const all = await completePrompts(
      tx,
      study,
      filter && sql`(${filter} or ${prompts.id} = any(${sql.param(keptIds)}))`,
    );
    const byId = new Map(all.map((prompt) => [prompt.id, prompt]));
    const kept = keptIds.flatMap((id) => byId.get(id) ?? []);
    const isWar = warDetector(study);
    const rows = stratifiedSample(all, size, seed, kept).map((p, rank) => ({ prompt_id: p.id, rank, war: isWar(p) }));

    await tx.delete(samplePrompts);
    await tx.execute(sql`insert into ${samplePrompts}
      select * from json_populate_recordset(null::${samplePrompts}, ${JSON.stringify(rows)}::text::json)`);
    const wanted = tx
      .select({ id: responses.id })
      .from(responses)
      .innerJoin(samplePrompts, eq(samplePrompts.promptId, responses.promptId))
      .where(and(eq(responses.id, slots.responseId), isRatable(tx, study)));
    await tx.delete(slots).where(notExists(wanted));
    await fillSlots(tx, study, sql`true`);
    await writeFact(tx, "sample", { seed });
  });
}

export async function sampleCategories(db: Db): Promise<string[]> {
  const rows = await db
    .selectDistinct({ category: prompts.category })
    .from(samplePrompts)
    .innerJoin(prompts, eq(prompts.id, samplePrompts.promptId))
    .orderBy(prompts.category);
  return rows.map(({ category }) => category);
}
