import { randomInt } from "node:crypto";
import type { BotApi, TelegramUser } from "./bot-api.ts";

/** Within Telegram's 52 bits but far beyond any real account, so that nobody real is taken for a preview rater. */
export const ADMIN_ID = 4_000_000_000_000_000;

export interface Person {
  label: string;
  role: "rater" | "admin";
  user: TelegramUser;
}

export interface People {
  all: Map<number, Person>;
  addRater(language: string): Person;
}

/** Two raters and the admin keep their ids, so the bot knows them after a restart. An added rater is a stranger. */
export function createPeople(api: BotApi): People {
  const all = new Map<number, Person>();

  function add(id: number, role: Person["role"], language: string): Person {
    const label = role === "admin" ? "Admin" : `Rater ${all.size} (${language})`;
    const person = { label, role, user: api.user({ id, language_code: language, started: true }) };
    all.set(id, person);
    return person;
  }

  add(ADMIN_ID, "admin", "en");
  add(ADMIN_ID + 1, "rater", "en");
  add(ADMIN_ID + 2, "rater", "uk");
  return { all, addRater: (language) => add(ADMIN_ID + randomInt(1000, 2 ** 47), "rater", language) };
}
