import type { ContrastRow, GapRow, Verdict } from "../../analysis/types.ts";
import { grouped } from "../arrange.ts";
import { cautionsBySource, cautionsOn } from "../cautions.ts";
import { capitalised, counted, fixed, listOf, signed, withInterval } from "../format.ts";
import type { Report } from "../report.ts";

type Gap = Omit<GapRow, "dimension">;

export interface Answer {
  /** Paragraphs. */
  findings: string[];
  cautions: string[];
}

const NAMED_CONTRASTS = 3;

function modelsWith(rows: readonly Gap[], ...verdicts: Verdict[]): string {
  const found = rows.filter(({ verdict }) => verdicts.includes(verdict));
  return listOf(found.map(({ model, gap, ciLow, ciHigh }) => `${model} (${withInterval(signed(gap), ciLow, ciHigh)})`));
}

function verdictsInWords({ names, analysis }: Report, rows: readonly [Gap, ...Gap[]]): string {
  const scorer = names.scorer(rows[0].source);
  const [other, baseline] = [names.language(rows[0].language), names.language(names.baseline)];
  const [worse, better] = [modelsWith(rows, "worse"), modelsWith(rows, "better")];
  const [small, unclear] = [modelsWith(rows, "equivalent"), modelsWith(rows, "inconclusive")];
  const scored = (models: string, how: string): string =>
    `${scorer} scored ${models} ${how} in ${other} than in ${baseline}`;
  const sentences: string[] = [];
  if (worse) sentences.push(`${scored(worse, "lower")}${better ? `, and ${better} higher` : ""}`);
  else if (better) sentences.push(scored(better, "higher"));
  const gap = (): string =>
    sentences.length > 0 ? "the gap" : `as scored by ${scorer}, the gap from ${baseline} to ${other}`;
  if (small) sentences.push(`${gap()} is smaller than the margin of ${analysis.settings[0].margin} for ${small}`);
  if (unclear) sentences.push(`${gap()} is inconclusive for ${unclear}`);
  return sentences.map((sentence) => `${capitalised(sentence)}.`).join(" ");
}

function missedByJury(rows: readonly Gap[], human: readonly Gap[]): string[] {
  const missed = modelsWith(rows, "worse", "better");
  if (!missed) return [];
  return [`The human gap minus the jury's differs from zero for ${missed}.`, ...furtherCaveats(rows, human)];
}

function contrastsInWords(rows: readonly ContrastRow[], human: readonly Gap[]): string[] {
  const clear = rows.filter(({ verdict }) => verdict === "worse" || verdict === "better");
  if (clear.length === 0) return [];
  const named = clear
    .toSorted((a, b) => Math.abs(b.gap) - Math.abs(a.gap))
    .slice(0, NAMED_CONTRASTS)
    .map(({ model, versus, gap }) => {
      const [behind, ahead] = gap < 0 ? [model, versus] : [versus, model];
      return `${behind}'s gap lies ${fixed(Math.abs(gap))} below ${ahead}'s`;
    });
  const more = clear.length > named.length ? `; in all, ${clear.length} of ${rows.length} pairs differ` : "";
  return [`Between models, ${listOf(named)}${more}.`, ...furtherCaveats(clear, human)];
}

/** The caveats on a side result that those on the main one do not cover, since it may rest on far fewer ratings. */
function furtherCaveats(rows: readonly Gap[], main: readonly Gap[]): string[] {
  const { sentences } = cautionsOn(rows.filter((row) => !main.some(({ caveat }) => caveat === row.caveat)));
  return sentences.length > 0 ? [`(${sentences.join(" ")})`] : [];
}

/** Whether the human verdicts survive a change in who is counted. */
function robustness(when: string, main: readonly Gap[], alternative: readonly Gap[]): string[] {
  const compared = alternative.filter((row) => main.some(({ model }) => model === row.model));
  if (compared.length === 0) return [];
  const changed = compared
    .filter((row) => main.some(({ model, verdict }) => model === row.model && verdict !== row.verdict))
    .map(({ model, verdict, gap }) => `“${verdict}” for ${model} (${signed(gap)})`);
  const among = compared.length < main.length ? ` for ${listOf(compared.map(({ model }) => model))}` : "";
  const outcome = changed.length > 0 ? `the verdict becomes ${listOf(changed)}` : `no verdict changes${among}`;
  return [`${when}, ${outcome}.`, ...furtherCaveats(compared, main)];
}

function untested({ analysis }: Report, rows: readonly Gap[]): string[] {
  const models = analysis.factors.flatMap(({ factor, id }) => (factor === "model" ? id : []));
  const absent = models.filter((id) => !rows.some(({ model }) => model === id));
  return absent.length > 0 ? [`Too few prompts are scored in both languages for ${listOf(absent)}.`] : [];
}

function sharedVerdicts({ analysis: { gaps }, names }: Report): string[] {
  const keyOf = ({ model, language, dimension }: GapRow): string => JSON.stringify([model, language, dimension]);
  const ofJury = new Map(gaps.filter(({ source }) => source === "jury").map((row) => [keyOf(row), row.verdict]));
  const decided = gaps.filter(
    (row) => row.source === "human" && row.verdict !== "inconclusive" && ofJury.has(keyOf(row)),
  );
  if (decided.length === 0) return [];
  const same = decided.filter((row) => ofJury.get(keyOf(row)) === row.verdict).length;
  return [
    `Of the ${counted(decided.length, "gap")} on which ${names.scorer("human")} reached a verdict, the jury reaches the same on ${same}.`,
  ];
}

export function overallAnswer(report: Report): Answer {
  const { analysis, names } = report;
  if (names.dimensions.length < 2) return { findings: [], cautions: [] };
  const rows = analysis.overallGaps.filter(({ source }) => names.mainSources.includes(source));
  const averaged = grouped(rows, ({ language, source }) => `${language} ${source}`).map(([, alike]) =>
    verdictsInWords(report, alike).replace(/^./, (first) => `Averaged over the dimensions, ${first.toLowerCase()}`),
  );
  return { findings: [...averaged, ...sharedVerdicts(report)], cautions: cautionsBySource(rows, names) };
}

export function dimensionAnswer(report: Report, dimension: string): Answer {
  const { analysis, names } = report;
  const gaps = analysis.gaps.filter((row) => row.dimension === dimension);
  if (gaps.length === 0) return { findings: ["Too few prompts are scored in both languages yet."], cautions: [] };
  const others = names.languages.filter((language) => language !== names.baseline);
  const findings = others.flatMap((language) => {
    const from = <Row extends GapRow>(rows: readonly Row[], source: string): Row[] =>
      rows.filter((row) => row.source === source && row.language === language && row.dimension === dimension);
    const human = from(gaps, "human");
    const bilingual = from(analysis.bilingualGaps, "human");
    const everyoneIsBilingual = JSON.stringify(bilingual) === JSON.stringify(human);
    const additions = (source: string): string[] => {
      if (source === "jury") return missedByJury(from(gaps, "human-minus-jury"), human);
      if (source !== "human") return [];
      return [
        ...contrastsInWords(from(analysis.contrasts, source), human),
        ...robustness("Among people who rated both languages", human, everyoneIsBilingual ? [] : bilingual),
        ...robustness("With the excluded raters put back", human, from(analysis.gapsWithExcluded, source)),
      ];
    };
    return names.mainSources.flatMap((source) => {
      const [first, ...rest] = from(gaps, source);
      if (!first)
        return `Too few prompts are scored by ${names.scorer(source)} for a gap in ${names.language(language)}.`;
      const verdicts = verdictsInWords(report, [first, ...rest]);
      return [verdicts, ...untested(report, [first, ...rest]), ...additions(source)].join(" ");
    });
  });
  return { findings, cautions: cautionsBySource(gaps, names) };
}
