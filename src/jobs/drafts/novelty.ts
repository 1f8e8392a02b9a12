import type { Texts } from "./brief.ts";

/** The share of letter triples that two texts may have in common (Jaccard) and still be different prompts. */
const NEAR_DUPLICATE = 0.6;

/** Letters rather than words, so that a changed ending in an inflected language is a small change. */
function trigrams(text: string): Set<string> {
  const plain = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
  return new Set(Array.from({ length: Math.max(plain.length - 2, 1) }, (_, i) => plain.slice(i, i + 3)));
}

function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const trigram of a) if (b.has(trigram)) shared++;
  return shared / (a.size + b.size - shared);
}

/** Returns a test that admits a prompt unless, in any language, it nearly repeats a known or an admitted one. */
export function noveltyGate(known: Texts[]): (texts: Texts) => boolean {
  const prints = (texts: Texts): Set<string>[] => Object.values(texts).map(trigrams);
  const seen = known.flatMap(prints);
  return (texts) => {
    const own = prints(texts);
    if (own.some((print) => seen.some((other) => overlap(print, other) >= NEAR_DUPLICATE))) return false;
    seen.push(...own);
    return true;
  };
}
