import type { PairTable } from "./pair-table.ts";
import { pearson } from "./pearson.ts";
import { midranks } from "./ranks.ts";

/** The rank correlation (Spearman 1904), ties sharing their average rank. Undefined when either side is constant. */
export function spearman(table: PairTable): number | null {
  return pearson({ ...table, xs: midranks(table.rowTotals), ys: midranks(table.columnTotals) });
}
