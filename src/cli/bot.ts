import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import type { Logger } from "pino";
import type { Research } from "../bot/admin/research.ts";
import type { BotParts } from "../bot/context.ts";
import { loadLocales } from "../bot/locales.ts";
import { approveRun, estimateRun } from "../jobs/approval.ts";
import { generationProgress } from "../jobs/progress.ts";
import { adoptIdentity, type Identity } from "../rating/identity.ts";
import { loadBanks } from "../study/bank.ts";
import { messageOf, UserError } from "../study/errors.ts";
import { loadStudy } from "../study/load.ts";
import type { Study } from "../study/study.ts";
import { decodeText } from "../study/text-file.ts";
import { exportInBackground, reportInBackground, statsInBackground } from "./background.ts";
import { envFileIn } from "./environment.ts";
import { type OpenStudy, settleStudy } from "./open-study.ts";
import { say } from "./process.ts";
import { prepareRun } from "./workers.ts";

function saveKey(key: string): void {
  const file = envFileIn(process.cwd());
  try {
    // A file that Notepad saved in another encoding becomes UTF-8, or the new line would not match the rest.
    const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
    const text = decodeText(bytes, file);
    if (!bytes.equals(Buffer.from(text))) writeFileSync(file, text);
    const line = `${/[^\n]$/.test(text) ? "\n" : ""}IDENTITY_KEY=${key}\n`;
    appendFileSync(file, line, { mode: 0o600, flush: true });
  } catch (error) {
    throw new UserError(
      `Cannot save a new IDENTITY_KEY (${messageOf(error)}); set it to 32 or more random characters.`,
    );
  }
  say(
    `Wrote a new IDENTITY_KEY to ${file}. Keep a copy apart from your backups: without it the bot cannot know its raters.`,
  );
}

export function openIdentity({ db, env }: OpenStudy): Promise<Identity> {
  return adoptIdentity(db, env.IDENTITY_KEY, saveKey);
}

function researchFor(open: OpenStudy, pilot: boolean, log: Logger): Research {
  const { db } = open;
  // An admin who has mended the budget or a model in study.yaml expects /run to use it without a restart.
  let latest: Study = open.study;
  return {
    stats: () => statsInBackground({ ...open, study: latest }, pilot),
    report: () => reportInBackground({ ...open, study: latest }),
    export: () => exportInBackground({ ...open, study: latest }),
    async generation() {
      const { responses, judgments, failedCalls, spent, budget, halts } = await generationProgress(db, latest);
      return {
        responses: responses.done,
        responsesMissing: responses.missing,
        judgments: judgments.done,
        judgmentsMissing: judgments.missing,
        final: responses.refused + responses.cut + judgments.refused + judgments.cut + judgments.invalid,
        failed: failedCalls + judgments.importedFailures,
        spent,
        budget,
        halts,
      };
    },
    async estimateRun() {
      latest = await settleStudy(db, loadStudy(open.study.folder));
      for (const warning of await prepareRun(db, latest)) log.warn(warning);
      return estimateRun(db, latest);
    },
    approveRun: async (tx, shown) => (await approveRun(tx, latest, { shown })).outcome,
  };
}

/** All that the bot needs. It fails at once on a wrong key, a missing locale or a faulty bank. */
export async function botParts(
  open: OpenStudy,
  log: Logger,
  who: Pick<BotParts, "pilot" | "adminIds">,
): Promise<BotParts> {
  const { db, study } = open;
  const texts = { banks: loadBanks(study), locales: loadLocales(study) };
  const research = researchFor(open, who.pilot, log);
  return { db, study, log, ...who, ...texts, research, identity: await openIdentity(open), flags: new Map() };
}
