import { element } from "./element.js";
import { renderMessage } from "./message.js";

const TOAST_MS = 3000;
const ACTION_MS = 5000;

export const byId = (id) => document.getElementById(id);
let toastTimer;
let statusTimer;

/** Brings the screen up to date with one event from the server. */
export function showEvent(event, actions) {
  if (event.kind === "chat") {
    byId("messages").replaceChildren(...event.messages.map((message) => renderMessage(message, actions)));
    byId("toast").hidden = true;
  }
  if (event.kind === "message") byId("messages").append(renderMessage(event.message, actions));
  if (event.kind === "edit") {
    byId(`message-${event.message.message_id}`)?.replaceWith(renderMessage(event.message, actions));
  }
  if (event.kind === "delete") byId(`message-${event.messageId}`)?.remove();
  if (event.kind === "answer") showAnswer(event.answer);
  if (event.kind === "action") showAction(event.action);
  if (event.commands) showCommands(event.commands, actions);
  if (event.kind === "chat" || event.kind === "message") showNewest();
}

function showNewest() {
  const hasStarted = Boolean(document.querySelector(".mine"));
  byId("start").hidden = hasStarted;
  byId("composer").hidden = !hasStarted;
  byId("empty").hidden = byId("messages").hasChildNodes();
  byId("scroller").scrollTop = 0;
  showStatus("bot");
}

function showAnswer({ text, alert }) {
  for (const button of document.querySelectorAll("[aria-busy]")) button.ariaBusy = null;
  if (!text) return;
  if (!alert) return showToast(text);
  byId("alert-text").textContent = text;
  byId("alert").showModal();
}

export function showToast(text) {
  const toast = Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.toggleAttribute("hidden", true), TOAST_MS);
}

export function showStatus(text) {
  clearTimeout(statusTimer);
  byId("status").textContent = text;
}

function showAction(action) {
  showStatus(action === "typing" ? "typing…" : "sending a file…");
  statusTimer = setTimeout(() => showStatus("bot"), ACTION_MS);
}

function showCommands(commands, actions) {
  const entries = commands.map(({ command, description }) =>
    element(
      "button",
      { type: "button", onclick: () => actions.send(`/${command}`) },
      element("span", {}, description),
      element("span", { className: "command" }, `/${command}`),
    ),
  );
  byId("commands").replaceChildren(...entries);
  byId("menu").hidden = commands.length === 0;
}

export function showMenu(isOpen) {
  byId("commands").hidden = !isOpen;
  byId("menu").ariaExpanded = String(isOpen);
}
