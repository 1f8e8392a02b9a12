import { timestamp } from "drizzle-orm/pg-core";

export const moment = () => timestamp({ withTimezone: true });
export const createdNow = () => moment().notNull().defaultNow();
