import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import postgres from "postgres";
import { onTestFinished } from "vitest";
import { handOver, nobody, runAs } from "../../src/db/embedded/account.ts";

const ROOT = "/usr/lib/postgresql";

/** Skips the test without `what`, except in CI. */
export function needs(context, what, found) {
  if (found) return found;
  if (process.env.CI) throw new Error(`${what} is not installed`);
  return context.skip(`${what} is not installed`);
}

export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Debian's PostgreSQL on loopback until the test ends. `user` owns `database`, and is no superuser. */
export async function debianPostgres(context, { user = "study", password = "for-tests", database = "study" } = {}) {
  const installed = existsSync(ROOT) ? readdirSync(ROOT).map((version) => join(ROOT, version, "bin")) : [];
  const withServer = installed.find((folder) => existsSync(join(folder, "initdb")));
  const bin = needs(context, "Debian's postgresql", withServer);
  const account = process.getuid() === 0 ? nobody : { kind: "self" };
  const folder = mkdtempSync(join(tmpdir(), "split-rater-test-"));
  const run = (program, args) => runAs(account, join(bin, program), ["-D", join(folder, "data"), ...args]);
  const must = ({ ok, output }) => ok || Promise.reject(new Error(output));
  onTestFinished(async () => {
    await run("pg_ctl", ["stop", "-m", "immediate"]);
    rmSync(folder, { recursive: true });
  });

  writeFileSync(join(folder, "password"), password);
  await handOver(account, folder);
  const access = ["-U", "admin", "-A", "scram-sha-256", `--pwfile=${join(folder, "password")}`];
  await must(await run("initdb", ["-E", "UTF8", "--no-sync", ...access]));
  const [port] = await freePorts(1);
  const options = `-p ${port} -h 127.0.0.1 -k ${folder}`;
  await must(await run("pg_ctl", ["start", "-l", join(folder, "log"), "-o", options]));

  const admin = postgres(`postgres://admin:${password}@127.0.0.1:${port}/postgres`, { max: 1 });
  await admin.unsafe(`create role ${user} login password '${password}'`);
  await admin.unsafe(`create database ${database} owner ${user}`);
  // Unusual settings, on which nothing may depend.
  await admin.unsafe(`alter role ${user} set timezone = 'Asia/Kathmandu'`);
  await admin.end();
  return { bin, port, url: `postgres://${user}:${password}@127.0.0.1:${port}/${database}` };
}
