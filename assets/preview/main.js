import { byId, showEvent, showMenu, showStatus, showToast } from "./chat.js";
import { element } from "./element.js";

const newRaters = { "new-en": "New rater (en)", "new-uk": "New rater (uk)" };
const STOPPED = "The preview has stopped. Start it again and open the new address.";

let person;
let events;

const actions = {
  botUsername: "",
  send: reporting(async (text) => {
    showMenu(false);
    await call(`people/${person.id}/messages`, { text });
  }),
  tap: reporting((messageId, data) => call(`people/${person.id}/taps`, { messageId, data })),
  copy: reporting(async (text) => {
    await navigator.clipboard.writeText(text);
    showToast("Copied");
  }),
  openInvite: reporting(async (payload) => {
    if (person.role === "admin") await become("new-en");
    await actions.send(`/start ${payload}`);
  }),
};

function reporting(action) {
  return (...args) => action(...args).catch((error) => showToast(error.message));
}

async function call(path, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => undefined);
  if (!response?.ok) throw new Error(response ? await response.text() : STOPPED);
  return response.json();
}

/** `choice` is a person's id or a key of `newRaters`. Anything else means the first rater. */
async function become(choice) {
  // Until the next chat arrives, nothing on the screen may act in the name of the previous person.
  events?.close();
  byId("messages").replaceChildren();
  for (const id of ["start", "composer", "commands"]) byId(id).hidden = true;

  const wanted = Object.hasOwn(newRaters, choice) ? (await call("people", { language: choice.slice(4) })).id : choice;
  const { bot, people } = await call("people");
  person = people.find(({ id }) => id === Number(wanted)) ?? people.find(({ role }) => role === "rater");
  actions.botUsername = bot.username;
  byId("bot-name").textContent = bot.first_name;
  const choices = [...people.map(({ id, label }) => [id, label]), ...Object.entries(newRaters)];
  byId("person").replaceChildren(...choices.map(([value, label]) => element("option", { value }, label)));
  byId("person").value = person.id;
  history.replaceState(null, "", `#${person.id}`);

  events?.close();
  events = new EventSource(`people/${person.id}/events`);
  events.onmessage = ({ data }) => showEvent(JSON.parse(data), actions);
  events.onerror = () => showStatus("preview stopped");
}

byId("person").onchange = reporting(({ target }) => become(target.value));
byId("start").onclick = () => actions.send("/start");
byId("menu").onclick = () => showMenu(byId("commands").hidden);
byId("scroller").onclick = () => showMenu(false);
byId("alert-ok").onclick = () => byId("alert").close();
byId("composer").onsubmit = async (event) => {
  event.preventDefault();
  const text = byId("input").value.trim();
  byId("input").value = "";
  if (text) await actions.send(text);
};

await reporting(become)(location.hash.slice(1));
