import { sql } from "drizzle-orm";
import type { Db } from "../../src/db/connection.ts";
import { models } from "../../src/db/schema/material.ts";
import type { Study } from "../../src/study/study.ts";
import { LANGUAGES, promptIn, replyIn } from "./texts.ts";

/** Stores as many prompts as the study's sample asks for, with a reply from each model in each language. */
export async function seedLargeStudy(db: Db, study: Study): Promise<void> {
  const categories = study.categories.map(({ id }) => id);
  await db.insert(models).values(study.models.map(({ id }) => ({ id, imported: true })));
  await db.execute(sql`
    insert into prompts (id, category, origin)
    select 'P' || n, (${sql.param(categories)}::text[])[1 + n % ${categories.length}::int], 'benchmark'
    from generate_series(1, ${study.humanSample.prompts}::int) as n`);
  for (const language of LANGUAGES) {
    await db.execute(sql`
      insert into prompt_texts (prompt_id, language, text)
      select id, ${language}::text, ${promptIn(language)}::text || ' ' || id from prompts`);
    await db.execute(sql`
      insert into responses (prompt_id, model_id, language, outcome, text)
      select p.id, m.id, ${language}::text, 'ok', ${replyIn(language)}::text || ' ' || p.id from prompts p, models m`);
  }
  // Autovacuum would have done this between generating the responses and recruiting.
  await db.execute(sql`analyze prompts, prompt_texts, responses`);
}
