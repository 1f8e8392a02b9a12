import { sql } from "drizzle-orm";
import type { Db } from "../db/connection.ts";
import { writeFact } from "../db/facts.ts";
import { statement } from "../db/statement.ts";

const selectClosed = statement<object, object>(
  sql`select from facts where key = 'rating' and value->>'closed' = 'true'`,
);

/** A closed study enrols nobody and hands out no new cards. Cards already handed out can be finished. */
export async function isClosed(db: Db): Promise<boolean> {
  return (await selectClosed(db, {})).length > 0;
}

export function setClosed(db: Db, closed: boolean): Promise<void> {
  return writeFact(db, "rating", { closed });
}
