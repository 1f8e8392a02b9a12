import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { runCli, studyFolder } from "../support/cli.ts";

const QUICK = ["--simulations", "10", "--true-gaps", "0,-1"];

test("says in sentences what a design asks of its raters, with no study and no database", async () => {
  const folder = studyFolder();
  const { code, stdout } = await runCli(folder, ["plan", ...QUICK, "--bilingual-share", "0.5"]);
  expect(code).toBe(0);
  expect(stdout.replaceAll("\n", " ")).toContain(
    "make 900 cards. Recruit 30 people (20 per language, 10 bilingual). " +
      "That is 23 cards per rater of one language and 45 cards per bilingual rater.",
  );
  expect(stdout).toMatch(/True gap.*equivalent.*−1\.00/s);
  expect(readdirSync(folder)).toEqual([]);
});

test("takes its defaults from study.yaml, and a flag over those", async () => {
  const yaml = "models: [a, b]\nhumanSample: { prompts: 12, ratersPerResponse: 2 }\nanalysis: { margin: 0.5 }";
  const { stdout } = await runCli(studyFolder({ "study.yaml": yaml }), ["plan", "--json", ...QUICK, "-k", "4"]);
  expect(JSON.parse(stdout)).toMatchObject({
    design: { prompts: 12, models: 2, margin: 0.5, ratersPerResponse: 4, trueGaps: [0, -1] },
    cards: 12 * 2 * 2 * 4,
  });
});

test.for([
  [["--prompts", "many"], "'--prompts <n>' argument 'many' is invalid"],
  [["--raters-per-language", "2"], "3 raters per response need at least 3 raters per language"],
  [["--languages", "1"], "A gap needs two languages"],
])("refuses %j", async ([flags, sentence]) => {
  const { code, stderr } = await runCli(studyFolder(), ["plan", ...flags]);
  expect(code).toBe(1);
  expect(stderr).toContain(sentence);
});

test("warns when the share cap keeps so few raters from finishing", async () => {
  const advice = async (files) =>
    JSON.parse(
      (await runCli(studyFolder(files), ["plan", "--json", ...QUICK, "--raters-per-language", "3"])).stdout,
    ).advice.join(" ");
  expect(await advice({})).toContain("113 ratings in a language, so finishing takes 4 raters per language");
  expect(await advice({ "study.yaml": "humanSample: { maxShare: 1 }" })).not.toContain("finishing takes");
});
