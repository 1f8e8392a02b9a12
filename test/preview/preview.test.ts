import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { Api, InputFile } from "grammy";
import { expect, onTestFinished, test } from "vitest";
import { startPreview } from "../../src/preview/preview.ts";

async function preview() {
  const started = await startPreview();
  onTestFinished(() => started.close());
  const api = new Api(started.token, { apiRoot: started.apiRoot });
  const { origin } = new URL(started.url);

  // fetch will not set Host or Sec-Fetch-*.
  async function ask(path, { body = undefined, headers = {} } = {}) {
    const method = body ? "POST" : "GET";
    const [response] = await once(request(new URL(path, started.url), { method, headers }).end(body), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  const post = (path, value, headers = { origin }) => ask(path, { body: JSON.stringify(value), headers });
  return { ...started, api, ask, post };
}

test("only the preview's own page can read it or write to the bot", async () => {
  const { adminId, api, ask, post } = await preview();
  const write = async (headers) => (await post(`people/${adminId}/messages`, { text: "hi" }, headers)).status;
  expect((await ask("/")).status).toBe(404);
  expect((await ask("/wrong/people")).status).toBe(404);
  expect((await ask("people", { headers: { host: "other.test" } })).status).toBe(403);
  expect((await ask("people", { headers: { origin: "http://other.test" } })).status).toBe(403);
  expect((await ask("", { headers: { "sec-fetch-site": "same-site", "sec-fetch-dest": "iframe" } })).status).toBe(403);
  for (const headers of [{}, { origin: "null" }, { origin: "http://localhost:1" }]) {
    expect(await write(headers)).toBe(403);
  }
  expect(await api.getUpdates()).toEqual([]);
  expect(await write(undefined)).toBe(200);
  expect(await api.getUpdates()).toMatchObject([{ message: { text: "hi", from: { id: adminId } } }]);
});

test("the page cannot be framed or shared across origins, and a document is never served as a page", async () => {
  const { adminId, api, ask } = await preview();
  const { status, headers } = await ask("");
  expect(status).toBe(200);
  expect(headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(headers).not.toHaveProperty("access-control-allow-origin");
  const { document } = await api.sendDocument(adminId, new InputFile(Buffer.from("<p>a</p>"), "report.html"));
  expect(await ask(`files/${document.file_id}`)).toMatchObject({
    body: "<p>a</p>",
    headers: { "content-type": "application/octet-stream", "content-disposition": "attachment" },
  });
});

test("bad input is named", async () => {
  const { adminId, post } = await preview();
  expect(await post(`people/${adminId}/messages`, { text: " " })).toMatchObject({ status: 400 });
  expect((await post("people", { language: "xx" })).body).toContain("language");
  expect((await post("people/1/messages", { text: "a" })).body).toContain("no such person");
});

test("a port in use is reported", async () => {
  const port = Number(new URL((await preview()).url).port);
  await expect(startPreview({ port })).rejects.toThrow(`Cannot listen on port ${port}`);
});

test("the next run has the same people, but new secrets, new strangers and higher ids", async () => {
  async function run() {
    const { url, token, adminId, api, ask, post } = await preview();
    const { people } = JSON.parse((await ask("people")).body);
    const stranger = JSON.parse((await post("people", { language: "uk" })).body).id;
    await post(`people/${adminId}/messages`, { text: "a" });
    const [update] = await api.getUpdates();
    return { people, fresh: [new URL(url).pathname, token, stranger], update };
  }
  const first = await run();
  await new Promise((resolve) => setTimeout(resolve, 200));
  const second = await run();
  expect(second.people).toEqual(first.people);
  expect(second.fresh.filter((value) => first.fresh.includes(value))).toEqual([]);
  expect(second.update.update_id).toBeGreaterThan(first.update.update_id);
  expect(second.update.message.message_id).toBeGreaterThan(first.update.message.message_id);
});
