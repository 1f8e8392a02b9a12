import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

type Close = () => Promise<void>;

/** However the work ends, Ctrl-C included, what it handed to `atEnd` is closed in reverse and the folder is removed. */
export async function inScratchFolder(
  work: (folder: string, atEnd: (close: Close) => void) => Promise<void>,
): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "split-rater-bench-"));
  // PostgreSQL runs as another user when this is root.
  chmodSync(folder, 0o755);
  const closers: Close[] = [];
  const interruptions = ["SIGINT", "SIGTERM"].map(async (signal) => {
    // A listener that stays, as a signal can come twice: from the terminal, and passed on by a parent.
    process.on(signal, () => {});
    await once(process, signal);
    throw new Error(`Stopped by ${signal}.`);
  });
  try {
    await Promise.race([work(folder, (close) => closers.unshift(close)), ...interruptions]);
  } finally {
    for (const close of closers) await close();
    rmSync(folder, { recursive: true, force: true });
  }
}
