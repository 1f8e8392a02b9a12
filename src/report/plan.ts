import type { Plan, Scenario } from "../analysis/types.ts";
import { ABSENT, counted, fixed, listOf, percent, signed, whole } from "./format.ts";
import { figure, tabulate } from "./tables/table.ts";
import { paragraph, terminalTable } from "./terminal.ts";

const VERDICTS = ["worse", "better", "equivalent", "inconclusive"] as const;

function workInWords({ design, raters, bilingualRaters, cards, cardsPerRater, cardsPerBilingualRater }: Plan): string {
  const shares = [
    ...(cardsPerRater === null ? [] : [`${counted(cardsPerRater, "card")} per rater of one language`]),
    ...(cardsPerBilingualRater === null ? [] : [`${counted(cardsPerBilingualRater, "card")} per bilingual rater`]),
  ];
  const bilingual = bilingualRaters > 0 ? whole(bilingualRaters) : "none";
  const uneven = design.workload === "uneven" ? " on average, with a few people doing most of them" : "";
  return (
    `${counted(design.prompts, "prompt")} × ${counted(design.models, "model")} × ${design.languages} languages, with ` +
    `${counted(design.ratersPerResponse, "rating")} per response, make ${counted(cards, "card")}. Recruit ` +
    `${counted(raters, "person", "people")} (${whole(design.ratersPerLanguage)} per language, ${bilingual} ` +
    `bilingual). That is ${listOf(shares)}${uneven}.`
  );
}

export function terminalPlan(plan: Plan): string {
  const { design, scenarios, advice } = plan;
  const table = tabulate<Scenario>({
    id: "plan",
    title: "The chance of each verdict, for one model on one dimension",
    caption: "",
    rows: scenarios,
    columns: [
      figure("True gap", ({ trueGap }) => signed(trueGap)),
      figure("95% interval", ({ halfWidth }) => (halfWidth === null ? ABSENT : `±${fixed(halfWidth)}`)),
      ...VERDICTS.map((verdict) => figure<Scenario>(verdict, (scenario) => percent(scenario[verdict]))),
    ],
    notes: [
      `From ${counted(design.simulations, "simulated study", "simulated studies")} per row, with ` +
        `${counted(design.dimensions, "dimension")}, a margin of ${design.margin} and standard deviations of ` +
        `${design.raterSd} for a rater's severity, ${design.itemSd} for items and ${design.noiseSd} for noise.`,
    ],
  });
  return `${[paragraph(workInWords(plan)), terminalTable(table), paragraph(advice.join(" "))].join("\n\n")}\n`;
}
