import type { Logger } from "pino";
import { pause } from "./patience.ts";

/** Work that a worker repeats for as long as it lives. */
export interface Duty {
  /** Does one round, and gives the milliseconds until the next. */
  round(): Promise<number>;
  /** Lets go of connections after a round that failed. The next round opens new ones. */
  reset(): Promise<void>;
}

const RETRY_MS = 1000;

/** Keeps the duties going until the signal. However many of them an outage hits, it is logged once. */
export function keepUp(duties: Duty[], log: Logger, stopping: AbortSignal): void {
  const failing = new Set<Duty>();

  async function repeat(duty: Duty): Promise<void> {
    while (!stopping.aborted) {
      let wait = RETRY_MS;
      try {
        wait = await duty.round();
        if (failing.delete(duty) && failing.size === 0) log.info("The job queue works again.");
      } catch (err) {
        if (failing.size === 0 && !stopping.aborted)
          log.warn({ err }, "The job queue is out of reach; trying until it is back.");
        failing.add(duty);
        await duty.reset();
      }
      await pause(wait, stopping);
    }
  }

  for (const duty of duties) void repeat(duty);
}
