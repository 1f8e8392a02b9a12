/** Stands for a text that the study does not have. An empty cell is more often a slip, and is refused. */
export const MISSING = "(missing)";

/** Takes off what editors add unasked: padding and Windows line ends. */
function tidy(text: string): string {
  return (text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text).trim();
}

/** Whether a spreadsheet would run the text, or reading would tidy it, even behind apostrophes of its own. */
function needsGuard(text: string): boolean {
  const core = text.replace(/^'+/, "");
  return /^[=+\-@＝＋－＠]/.test(core) || /^#[A-Z/0]+[?!]$/.test(core) || tidy(core) !== core;
}

/** An apostrophe in front keeps a text from being run as a formula, and marks it to be read back exactly. */
export function guard(text: string): string {
  return needsGuard(text) ? `'${text}` : text;
}

/** The inverse of `guard`. */
export function unguard(cell: string): string {
  return cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : tidy(cell);
}

/** Equal but for what saving a file may change. */
export function sameText(a: string, b: string): boolean {
  return a === b || tidy(a).normalize() === tidy(b).normalize();
}

/** A header without its case, spacing and punctuation. */
export function headerKey(header: string): string {
  return header
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
