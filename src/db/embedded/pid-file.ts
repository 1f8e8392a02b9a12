import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { processIdentity } from "./processes.ts";

export const PID_FILE = "postmaster.pid";

/**
 * The server that is running on the data folder at `path`, if any. pg_ctl status is not enough: it believes any
 * process that has the recorded pid, and pg_ctl stop would signal it.
 */
export async function liveServer(path: string): Promise<{ pid: number; port: number; ready: boolean } | undefined> {
  const lines = (await readFile(join(path, PID_FILE), "utf8").catch(() => "")).split(/\r?\n/);
  const pid = Number(lines[0]);
  if (!(await processIdentity(pid))) return undefined;
  const name = await readFile(`/proc/${pid}/comm`, "utf8").catch(() => "postgres");
  // A folder copied while its server ran has a pid file that names the original's server.
  const served = (await folderIdentity(`/proc/${pid}/cwd`)) ?? (await folderIdentity(lines[1] ?? ""));
  if (name.trim() !== "postgres" || served !== (await folderIdentity(path))) return undefined;
  return { pid, port: Number(lines[3]), ready: lines[7]?.trim() === "ready" };
}

function folderIdentity(path: string): Promise<string | undefined> {
  return stat(path, { bigint: true }).then(
    ({ dev, ino }) => `${dev}:${ino}`,
    () => undefined,
  );
}
