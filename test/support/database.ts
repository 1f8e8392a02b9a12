import { randomUUID } from "node:crypto";
import postgres from "postgres";
import { inject, onTestFinished } from "vitest";
import { connect } from "../../src/db/connection.ts";

/** Creates an empty database on the test run's PostgreSQL and gives its URL. */
export async function emptyDatabaseUrl() {
  const url = new URL(inject("postgresUrl"));
  const admin = postgres(url.href, { max: 1 });
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await admin.unsafe(`create database ${name}`);
  await admin.end();
  url.pathname = `/${name}`;
  return url.href;
}

/** A migrated database that is disconnected when the test ends. */
export async function testDatabase() {
  const connection = await connect(await emptyDatabaseUrl());
  onTestFinished(connection.close);
  return connection;
}
