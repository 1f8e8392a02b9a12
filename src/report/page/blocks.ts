import { html, raw } from "hono/html";
import { type Figure, FONT_SIZE, legendPanel, PANEL_WIDTH, type Panel } from "../figures/panel.ts";
import { printable } from "../format.ts";
import type { Heading, Table } from "../tables/table.ts";

/** The `html` tag escapes whatever it is given, except other markup. */
export type Markup = ReturnType<typeof html>;

export function paragraphs(texts: readonly string[], kind = "text"): Markup[] {
  return texts.map((text) => html`<p class="${kind}">${printable(text)}</p>\n`);
}

function panelSvg({ title, width, height, marks }: Panel): Markup {
  return html`<svg viewBox="0 0 ${width} ${height}" font-size="${FONT_SIZE}" text-anchor="middle" role="img" aria-label="${title}">${raw(marks)}</svg>\n`;
}

export function figureBlock(
  { id, title, caption, legend, panels, notes }: Figure,
  warnings: readonly string[],
): Markup {
  if (panels.length === 0) {
    return html`<p class="absent"><b>${printable(title)}:</b> nothing to draw yet. ${printable(notes.join(" "))}</p>\n`;
  }
  return html`<figure id="figure-${id}">
<figcaption><b class="numbered">${printable(title)}.</b> ${caption}</figcaption>
${paragraphs(warnings, "note alert")}
${legend.length > 0 && html`<div class="panels">${panelSvg(legendPanel(legend, PANEL_WIDTH))}</div>`}
<div class="panels">${panels.map(panelSvg)}</div>
${paragraphs(notes, "note")}
</figure>\n`;
}

/** Where space is short a cell may break before an interval, but not inside it. */
function tableCell(text: string, kind: Heading["kind"] | undefined): Markup {
  return html`<td class="${kind}">${kind === "number" ? text.replace(", ", ",\u00a0") : text}</td>`;
}

function grid({ title, headings, groups, notes }: Table): Markup {
  const bodies = groups.map(
    ({ label, rows }) => html`<tbody>
${label && html`<tr class="group"><th scope="rowgroup" colspan="${headings.length}"><span>${label}</span></th></tr>`}
${rows.map((cells) => html`<tr>${cells.map((cell, i) => tableCell(cell, headings[i]?.kind))}</tr>\n`)}
</tbody>`,
  );
  return html`<div class="scroll" role="region" aria-label="${title}" tabindex="0"><table>
<thead><tr>${headings.map(({ header, kind }) => html`<th scope="col" class="${kind}">${header}</th>`)}</tr></thead>
${bodies}
</table></div>
${paragraphs(notes, "note")}`;
}

/** A table with no rows says why, unless there was nothing to expect. */
export function tableBlock(table: Table, state: "open" | "folded" = "open"): Markup {
  const { id, title, caption, groups, notes } = table;
  if (groups.length === 0) {
    return html`${notes.length > 0 && html`<p class="absent"><b>${title}:</b> cannot be computed yet. ${notes.join(" ")}</p>\n`}`;
  }
  return html`<details class="table" id="table-${id}" ${state === "open" && "open"}>
<summary><b class="numbered">${title}</b></summary>
<p class="caption">${caption}</p>
${grid(table)}
</details>\n`;
}
