import { setTimeout as sleep } from "node:timers/promises";
import { causeOf } from "../db/connection.ts";
import type { Study } from "../study/study.ts";

const LONGEST_BACKOFF_MS = 60_000;

/** The wait after a call's nth passing failure: doubling, spread a little, and never less than the provider asks. */
export function backoffMs({ retries }: Study, failures: number, retryAfterMs = 0): number {
  const doubled = Math.min(retries.backoffSeconds * 1000 * 2 ** Math.min(failures - 1, 30), LONGEST_BACKOFF_MS);
  return Math.ceil(Math.max(doubled * (1 + Math.random() / 4), retryAfterMs));
}

/** Waits, but no longer than until the signal. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}

/** Rejects if the work takes longer. A queue whose server is gone may never answer. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${ms / 1000} s`)), ms);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** A lost connection, a deadlock, a full disk or a shutdown, as the network, the driver and the server name them. */
const PASSING_CODES = /^(E[A-Z_]+|CONNECT[A-Z_]+|(08|40|53|57)...)$/;

/** Repeats a step until the database is back, so that a reply that was paid for is not dropped. */
export async function persistently<T>(signal: AbortSignal, step: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await step();
    } catch (error) {
      const cause = causeOf(error);
      const passes = cause instanceof Error && "code" in cause && PASSING_CODES.test(String(cause.code));
      if (!passes || signal.aborted) throw error;
      await pause(250, signal);
    }
  }
}
