import { stringify } from "csv-stringify/sync";
import { guard } from "./cell.ts";

export type Value = string | number | boolean | Date | readonly string[] | null | undefined;

function cellOf(value: Value): string {
  if (value instanceof Date) return value.toISOString();
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return guard(typeof value === "string" ? value : (value ?? []).join(", "));
}

/** CSV that Excel opens as UTF-8, with no cell that it would run. Columns are named after the keys, in snake_case. */
export function toCsv<K extends string>(columns: readonly K[], rows: readonly Partial<Record<K, Value>>[]): string {
  const header = columns.map((key) => key.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
  const cells = rows.map((row) => columns.map((key) => cellOf(row[key])));
  return stringify([header, ...cells], { bom: true, record_delimiter: "windows", quoted_match: /[\r\n\t;]/ });
}
