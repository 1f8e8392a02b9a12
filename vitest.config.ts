import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/support/postgres-setup.ts"],
    // Tests start real servers and processes, which a busy machine slows down a lot.
    // They also share one PostgreSQL, whose connections a worker for each of many cores would use up.
    maxWorkers: Math.max(1, Math.min(4, availableParallelism() - 1)),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
