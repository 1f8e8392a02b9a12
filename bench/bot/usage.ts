import { existsSync, readFileSync } from "node:fs";
import { sql } from "drizzle-orm";
import type { Db } from "../../src/db/connection.ts";

const TICKS_PER_SECOND = 100;

/** Other processes' time and memory are read from Linux's /proc. */
export const canReadUsage = existsSync("/proc/self/stat");

/** The numbers of proc(5)'s stat file, from its third field on. None for a process that has ended. */
function statOf(pid: number): number[] {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, "utf8");
    return line
      .slice(line.lastIndexOf(")") + 2)
      .split(" ")
      .map(Number);
  } catch {
    return [];
  }
}

/** User and system time, with that of children that have ended. */
export function cpuSeconds(pid: number): number {
  const ticks = statOf(pid).slice(11, 15);
  return ticks.reduce((sum, each) => sum + each, 0) / TICKS_PER_SECOND;
}

export async function postgresCpuSeconds(db: Db): Promise<number> {
  const pids = (await db.execute<{ pid: number }>(sql`select pid from pg_stat_activity`)).map(({ pid }) => pid);
  const postmaster = pids.flatMap((pid) => statOf(pid)[1] ?? []);
  return [...new Set([...pids, ...postmaster])].reduce((sum, pid) => sum + cpuSeconds(pid), 0);
}

export function peakMegabytes(pid: number): number {
  return (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024) / 1e6;
}

/** The statements that took longest since the counts were reset. Waiting for locks is in it, and commits are not. */
export async function slowestStatements(db: Db, taps: number): Promise<object[]> {
  const rows = await db.execute(sql`
    select left(regexp_replace(query, '\\s+', ' ', 'g'), 70) as statement,
      round(calls / ${taps}::numeric, 3)::float8 as "calls per tap",
      round(plans / ${taps}::numeric, 3)::float8 as "plans per tap",
      round(total_plan_time::numeric / ${taps}, 3)::float8 as "planning ms",
      round(total_exec_time::numeric / ${taps}, 3)::float8 as "running ms",
      round((shared_blks_hit + shared_blks_read) / ${taps}::numeric, 1)::float8 as pages
    from pg_stat_statements order by total_plan_time + total_exec_time desc limit 16`);
  return [...rows];
}
