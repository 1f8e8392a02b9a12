import { readFile } from "node:fs/promises";

/**
 * Tells a live process from a later one that was given its pid, or undefined if there is none.
 * Only Linux has the means; elsewhere every live process has the same identity.
 */
export async function processIdentity(pid: number): Promise<string | undefined> {
  if (!Number.isInteger(pid) || pid <= 0) return undefined;
  if (process.platform !== "linux") return answersSignals(pid) ? "alive" : undefined;
  const status = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => undefined);
  if (status === undefined) return undefined;
  // proc(5): after the name in brackets comes the state, and 19 fields on the start time.
  const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
  // A container without an init process keeps its dead as zombies for ever.
  if (fields[0] === "Z") return undefined;
  const boot = await readFile("/proc/sys/kernel/random/boot_id", "utf8").catch(() => "");
  return `${boot.slice(0, 8)}-${fields[19]}`;
}

function answersSignals(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
