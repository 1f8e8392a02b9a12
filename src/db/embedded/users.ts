import { randomUUID } from "node:crypto";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { processIdentity } from "./processes.ts";

/** Records, as an empty file, that this process needs the server. Returns the way to take that back. */
export async function registerUser(home: string): Promise<() => Promise<void>> {
  await mkdir(join(home, "users"), { recursive: true });
  const record = join(home, "users", [process.pid, await processIdentity(process.pid), randomUUID()].join("_"));
  await writeFile(record, "");
  return () => rm(record, { force: true });
}

/** Also forgets the users that died without releasing. */
export async function hasLiveUsers(home: string): Promise<boolean> {
  let found = false;
  for (const name of await readdir(join(home, "users"))) {
    const [pid, identity] = name.split("_");
    if (identity !== undefined && (await processIdentity(Number(pid))) === identity) found = true;
    else await rm(join(home, "users", name), { force: true });
  }
  return found;
}
