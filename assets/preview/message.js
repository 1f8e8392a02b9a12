import { element } from "./element.js";
import { renderLink, renderText } from "./text.js";

const clock = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit" });

export function renderMessage(message, actions) {
  const fromBot = message.from.is_bot;
  const text = message.text ?? message.caption;
  const bubble = element(
    "div",
    { className: "bubble" },
    message.photo && renderPhoto(message.photo.at(-1)),
    message.document && renderDocument(message.document),
    text && renderText(text, message.entities ?? message.caption_entities ?? [], actions),
    element("time", {}, clock.format(message.date * 1000)),
  );
  const rows = (message.reply_markup?.inline_keyboard ?? []).map((row) =>
    element("div", { className: "row" }, ...row.map((button) => renderButton(button, message, actions))),
  );
  const properties = {
    id: `message-${message.message_id}`,
    className: fromBot ? "message" : "message mine",
    testId: fromBot ? "bot-message" : "my-message",
  };
  return element("article", properties, bubble, ...rows);
}

function renderPhoto({ file_id, width, height }) {
  return element("img", { className: "photo", testId: "photo", alt: "Photo", src: `files/${file_id}`, width, height });
}

function renderDocument({ file_id, file_name, file_size }) {
  const properties = { className: "document", testId: "document", href: `files/${file_id}`, download: file_name };
  return element("a", properties, file_name, element("small", {}, `${Math.ceil(file_size / 1024)} KB`));
}

function renderButton({ text, style = "", url, callback_data, copy_text, disabled }, message, actions) {
  const className = `key ${style}`;
  if (url) return Object.assign(renderLink(url, className, actions), { textContent: text });
  const button = element("button", { type: "button", className, testId: "button", disabled: Boolean(disabled) }, text);
  button.onclick = () => {
    if (copy_text) return actions.copy(copy_text.text);
    button.ariaBusy = "true";
    return actions.tap(message.message_id, callback_data);
  };
  return button;
}
