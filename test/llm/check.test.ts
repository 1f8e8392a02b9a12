import { expect, test } from "vitest";
import { checkCallers } from "../../src/llm/check.ts";
import { KEY } from "../support/providers.ts";
import { caller, keysFor, testProviders } from "../support/providers-study.ts";
import { testStudy } from "../support/study.ts";

const listed = [
  { id: "writer/v1", expiration_date: null },
  { id: "ageing/v1", expiration_date: "2999-01-14" },
  { id: "expired/v1", expiration_date: "2020-01-14" },
  { id: "flash" },
];

async function check(variables, before = () => {}) {
  const fake = await testProviders({ listed });
  const models = [...["writer", "ageing", "expired", "typo"].map((id) => caller(id)), "imported"];
  const jury = ["flash", "old"].map((id) => caller(id, { provider: "google", model: id }));
  before(fake);
  const findings = await checkCallers(testStudy(keysFor(fake, { models, jury })), variables);
  expect(fake.calls).toEqual([]);
  return findings;
}

test("each id is looked up with its provider, with no paid call", async () => {
  expect((await check({ TEST_KEY: KEY })).map(({ subject, status }) => `${subject}: ${status}`)).toEqual([
    "provider google: ok",
    "judge flash: ok",
    "judge old: fail",
    "provider main: ok",
    "model writer: ok",
    "model ageing: warn",
    "model expired: fail",
    "model typo: fail",
  ]);
});

test.each(
  [
    ["a missing key", {}, /TEST_KEY is not set/],
    ["a key with a Cyrillic letter", { TEST_KEY: "sk-аbc" }, /no key has/],
    ["a wrong key, though the list of models is public", { TEST_KEY: "sk-wrong-key" }, /refused.*TEST_KEY/],
    ["a server that is down", { TEST_KEY: KEY }, /baseUrl/, (fake) => fake.close()],
  ].map(([name, variables, detail, before]) => ({ name, variables, detail, before })),
)("$name fails the provider", async ({ variables, detail, before }) => {
  const failure = { status: "fail", detail: expect.stringMatching(detail) };
  expect(await check(variables, before)).toMatchObject([failure, failure]);
});
