import type { QuickAnalysis } from "../../analysis/types.ts";
import { distinct, grouped, inRubricOrder } from "../arrange.ts";
import { cautionsOn, reasonsFor } from "../cautions.ts";
import { signed } from "../format.ts";
import type { Report } from "../report.ts";
import { type DotChart, dotPanels, extentOf } from "./dots.ts";
import { type Figure, sourceStyle } from "./panel.ts";

/** No gap on a scale of 1 to 5 can be larger. */
const WIDEST_GAP = 4;

export function forestFigure({ analysis, names }: Report<QuickAnalysis>): Figure {
  const { margin } = analysis.settings[0];
  const gaps = analysis.gaps.filter(({ source }) => names.mainSources.includes(source));
  const { footnotes, signsOf } = cautionsOn(gaps);
  const ordered = inRubricOrder(gaps, names.dimensions, ({ language }) => [language]);
  const charts = grouped(ordered, (row) => `${row.language} ${row.dimension}`).map(
    ([, rows]): DotChart => ({
      title: `${names.dimension(rows[0].dimension)} in ${names.language(rows[0].language)}`,
      groups: grouped(rows, ({ model }) => model).map(([label, alike]) => ({
        label,
        dots: alike.map((row) => ({
          ...sourceStyle(row.source, names.mainSources),
          value: row.gap,
          low: row.ciLow,
          high: row.ciHigh,
          figure: signed(row.gap),
          label: `${row.verdict}${signsOf(row)}`,
        })),
      })),
    }),
  );
  const reach = Math.min(Math.max(0.5, 1.3 * margin), WIDEST_GAP);
  const extent = extentOf(charts, [-reach, reach], [-WIDEST_GAP, WIDEST_GAP]);
  return {
    id: "gaps",
    title: "Language gaps",
    caption: `Left of zero is a decline. Bars are 95% intervals; the band is the margin of ±${margin}.`,
    legend: distinct(gaps.map(({ source }) => source)).map((source) => ({
      label: names.source(source),
      ...sourceStyle(source, names.mainSources),
    })),
    panels: dotPanels(charts, {
      ...extent,
      band: margin,
      label: `Gap from ${names.language(names.baseline)}, in points`,
    }),
    notes: gaps.length > 0 ? footnotes : reasonsFor(analysis.notes, "gaps"),
  };
}
