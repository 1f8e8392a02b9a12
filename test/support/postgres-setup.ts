import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { acquireEmbeddedPostgres } from "../../src/db/embedded.ts";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string;
  }
}

/** One server for the whole run. A test injects "postgresUrl" and creates a database of its own. */
export default async function setup(project) {
  const folder = await mkdtemp(join(tmpdir(), "split-rater-test-"));
  // Lets root without user namespaces keep everything in this folder too.
  await chmod(folder, 0o755);
  const server = await acquireEmbeddedPostgres(folder, console.error, join(folder, "shared"));
  project.provide("postgresUrl", server.url);
  return async () => {
    await server.release();
    await rm(folder, { recursive: true, force: true });
  };
}
