import { element } from "./element.js";

const tags = {
  bold: "b",
  italic: "i",
  underline: "u",
  strikethrough: "s",
  code: "code",
  pre: "pre",
  blockquote: "blockquote",
  expandable_blockquote: "blockquote",
};

const isBlock = ({ type }) => type === "pre" || tags[type] === "blockquote";
const endOf = ({ offset, length }) => offset + length;

/** Draws text with Telegram's entities, which may overlap without nesting. */
export function renderText(text, entities, actions) {
  const root = element("span", { className: "text", testId: "text" });
  const outerFirst = entities.toSorted((a, b) => isBlock(b) - isBlock(a) || a.offset - b.offset || b.length - a.length);
  const cuts = [...new Set([0, text.length, ...entities.flatMap((entity) => [entity.offset, endOf(entity)])])];
  cuts.sort((a, b) => a - b);
  const open = [];
  const innermost = () => open.at(-1)?.node ?? root;

  for (const [index, start] of cuts.slice(0, -1).entries()) {
    const active = outerFirst.filter((entity) => entity.offset <= start && start < endOf(entity));
    while (open.some(({ entity }, depth) => entity !== active[depth])) open.pop();
    for (const entity of active.slice(open.length)) {
      const node = renderEntity(entity, text.slice(entity.offset, endOf(entity)), actions);
      innermost().append(node);
      open.push({ entity, node });
    }
    const piece = text.slice(start, cuts[index + 1]);
    // A block ends its own line, so the line break after it would show as an empty one.
    const followsBlock = entities.some((entity) => isBlock(entity) && endOf(entity) === start);
    innermost().append(followsBlock ? piece.replace(/^\n/, "") : piece);
  }
  return root;
}

function renderEntity({ type, url }, content, actions) {
  if (type === "bot_command") {
    return element("button", { type: "button", className: "link", onclick: () => actions.send(content) });
  }
  if (type === "url" || type === "text_link") return renderLink(url ?? content, "link", actions);
  if (["mention", "hashtag", "cashtag", "email"].includes(type)) return element("span", { className: "link" });
  const node = element(tags[type] ?? "span", { className: type });
  if (type === "spoiler" || type === "expandable_blockquote") node.onclick = () => node.classList.toggle("revealed");
  return node;
}

/** A link to the bot itself stays inside the preview. Only web addresses lead anywhere else. */
export function renderLink(address, className, actions) {
  const absolute = /^\w+:\/\//.test(address) ? address : `https://${address}`;
  const url = URL.canParse(absolute) ? new URL(absolute) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) return element("span", { className });
  if (url.hostname !== "t.me" || url.pathname.toLowerCase() !== `/${actions.botUsername}`) {
    return element("a", { className, href: url.href, target: "_blank", rel: "noreferrer" });
  }
  const onclick = (event) => {
    event.preventDefault();
    actions.openInvite(url.searchParams.get("start") ?? "");
  };
  return element("a", { className, href: "#", onclick });
}
