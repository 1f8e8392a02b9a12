import type { SQL } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import type { Db } from "./connection.ts";

/**
 * A query that is compiled once and prepared on the server, for the work done at every tap. Drizzle's own prepared
 * queries are tied to the pool, whereas this one also runs inside a transaction. Values fill `sql.placeholder`s.
 */
export function statement<Values extends object, Row = never>(query: SQL): (db: Db, values: Values) => Promise<Row[]> {
  const compiled = new PgDialect({ casing: "snake_case" }).sqlToQuery(query);
  return (db, values) =>
    db._.session
      .prepareQuery<{ execute: Row[]; all: unknown; values: unknown }>(compiled, undefined, "prepared", false)
      .execute(values as Record<string, unknown>);
}
