import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** A path inside the reference data, which is not part of the repository. */
export const sharedData = (...parts) => resolve(process.env.SHARED_DIR ?? "../shared", "data", ...parts);

/** Call first in a test that reads the reference data. In CI its absence is a failure, not a skip. */
export function needsSharedData(context) {
  if (existsSync(sharedData("split"))) return;
  const reason = `the reference data is not in ${sharedData()}; set SHARED_DIR`;
  if (process.env.CI) throw new Error(reason);
  context.skip(reason);
}
