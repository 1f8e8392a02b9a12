import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { Redis } from "ioredis";

export const hasRedis = () => spawnSync("redis-server", ["--version"]).status === 0;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A Redis of one's own on a free loopback port. It keeps nothing on disk, and can be stopped and started again. */
export async function startRedis(settings = []) {
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  let child: ChildProcess;
  const redis = {
    url,
    async start() {
      child = spawn("redis-server", ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", ...settings], {
        cwd: tmpdir(),
      });
      await new Promise((ready, failed) => {
        child.stdout.on("data", (text) => /Ready to accept/.test(text) && ready());
        child.on("exit", () => failed(new Error("redis-server ended before it was ready")));
      });
    },
    async stop() {
      if (child.kill("SIGKILL")) await once(child, "exit");
    },
    async flush() {
      const client = new Redis(url);
      await client.flushall();
      client.disconnect();
    },
  };
  await redis.start();
  return redis;
}
