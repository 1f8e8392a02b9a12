import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROMPTS } from "../files/fixtures.ts";
import { runCli, studyFolder } from "../support/cli.ts";
import { emptyDatabaseUrl } from "../support/database.ts";

test.for([
  [".", "could overwrite a study's own prompts file"],
  ["prompts.csv", "Cannot write to prompts.csv"],
])("refuses --out %s and leaves the study's prompts alone", async ([out, message]) => {
  const folder = studyFolder({ "study.yaml": "title: Test", "prompts.csv": PROMPTS });
  const result = await runCli(folder, ["export", "--out", out], { DATABASE_URL: await emptyDatabaseUrl() });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(readFileSync(join(folder, "prompts.csv"), "utf8")).toBe(PROMPTS);
});
