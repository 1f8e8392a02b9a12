/** A provider's error message may name the account and the key. */
export function redact(message: string): string {
  return message
    .replace(/\b(user|org)_(?!id\b)[A-Za-z0-9]{8,}/g, "$1_REDACTED")
    .replace(/\/keys\/[\w-]+/g, "/keys/REDACTED")
    .replace(/\bsk-[\w-]{8,}/g, "REDACTED");
}
