import { Composer } from "grammy";
import { type BotContext, hasConsent, hasRater } from "../context.ts";
import { resume } from "./joining.ts";

/** Whatever no feature has taken. Stray text is answered and never stored. */
export const fallback = new Composer<BotContext>();

fallback.on("callback_query", async (ctx) => {
  // A tap from before a change of the consent text, or from an onboarding whose state has been dropped.
  const isUnfinished =
    hasRater(ctx) && !ctx.rater.withdrawn && (ctx.rater.nativeLanguages.length === 0 || !hasConsent(ctx));
  if (hasRater(ctx) && isUnfinished && ctx.conversation.active("onboarding") === 0) await resume(ctx);
  else ctx.toast = "stale";
});

fallback.on("message", (ctx) => {
  const { text } = ctx.message;
  if (text !== undefined && !text.startsWith("/")) return ctx.say(ctx.words.html("stray-text"));
  ctx.say(ctx.words.html(hasConsent(ctx) ? "stray-other" : "start-first"));
});
