import { tooManyRequests } from "./refusal.ts";

export interface FloodLimits {
  /** Messages and edits together, per private chat. */
  perSecond: number;
  burst: number;
}

export interface FloodControl {
  setLimits(limits: FloodLimits | boolean): void;
  /** Counts one message or edit against the chat, or refuses it with 429. */
  spend(chatId: number): void;
}

const usualLimits: FloodLimits = { perSecond: 1, burst: 5 };
const GROUP_PER_SECOND = 20 / 60;

/** A token bucket per chat. */
export function createFloodControl(initial: FloodLimits | boolean, now: () => number): FloodControl {
  const buckets = new Map<number, { tokens: number; at: number }>();
  let setting = initial;
  return {
    setLimits(limits) {
      setting = limits;
      buckets.clear();
    },
    spend(chatId) {
      if (!setting) return;
      const { perSecond, burst } = setting === true ? usualLimits : setting;
      const rate = chatId < 0 ? GROUP_PER_SECOND : perSecond;
      const at = now();
      const last = buckets.get(chatId) ?? { tokens: burst, at };
      const tokens = Math.min(burst, last.tokens + ((at - last.at) / 1000) * rate);
      if (tokens < 1) throw tooManyRequests(Math.ceil((1 - tokens) / rate));
      buckets.set(chatId, { tokens: tokens - 1, at });
    },
  };
}
