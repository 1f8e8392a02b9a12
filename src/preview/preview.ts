import { randomBytes } from "node:crypto";
import { startBotApi } from "./bot-api.ts";
import { serveOnLoopback } from "./loopback.ts";
import { createPage } from "./page.ts";
import { ADMIN_ID } from "./people.ts";

export interface Preview {
  /** The chat page. Its path is a secret, new at every start. */
  url: string;
  apiRoot: string;
  token: string;
  adminId: number;
  close(): Promise<void>;
}

/** A Bot API for the real bot to poll, and a page from which to chat with it. `port` is the page's. */
export async function startPreview({ port = 0 }: { port?: number } = {}): Promise<Preview> {
  const api = await startBotApi({ recordCalls: false });
  const secret = randomBytes(16).toString("hex");
  const page = await serveOnLoopback(createPage(api, secret), port).catch(async (error) => {
    await api.close();
    throw error;
  });
  return {
    url: `${page.origin}/${secret}/`,
    apiRoot: api.apiRoot,
    token: api.token,
    adminId: ADMIN_ID,
    async close() {
      await Promise.all([page.close(), api.close()]);
    },
  };
}
