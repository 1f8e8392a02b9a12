import { onTestFinished } from "vitest";
import { hasRedis, startRedis } from "./redis-server.ts";

export const BACKENDS = ["postgres", "redis"];

/** A Redis that ends with the test. Without redis-server the test is skipped, except in CI. */
export async function testRedis(context, settings = []) {
  if (!hasRedis()) {
    if (process.env.CI) throw new Error("redis-server is not installed");
    context.skip("redis-server is not installed");
  }
  const redis = await startRedis(settings);
  onTestFinished(redis.stop);
  return redis;
}

/** The Redis for one of BACKENDS, if it has one. */
export const redisFor = (backend, context) => (backend === "redis" ? testRedis(context) : undefined);
