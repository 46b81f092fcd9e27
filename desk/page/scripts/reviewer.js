// Who is at this browser: an account or, on a desk without accounts, a name that is only a label.

import { TOKEN, get, send } from "./api.js";
import { fill, h } from "./dom.js";
import { dialog, field, input } from "./forms.js";

const NAME = "claimstream.reviewer";

/** Each may do all that those before it may. */
export const ROLES = { reviewer: "reviewer", editor: "editor", admin: "administrator" };

/** What GET /api/me last said. */
export const me = { name: null, role: "reviewer", via: null, sign_off: false, ratings: {} };

export const loadMe = async () => Object.assign(me, await get("me"));

const rank = (role) => Object.keys(ROLES).indexOf(role);

/** Only for what to show: the API decides. */
export const may = (role) => rank(me.role) >= rank(role);

export const reviewer = () => me.name ?? localStorage.getItem(NAME) ?? "";

export function showName() {
  const [link, words] = [document.getElementById("reviewer"), reviewer() || "Set your name"];
  if (link.textContent !== words) fill(link, words);
}

export const nameField = (autofocus) =>
  !me.name &&
  field("Your name", input("reviewer", { value: reviewer(), required: true, maxlength: 100, autofocus }));

export function rememberName(data) {
  if (me.name) return me.name;
  const name = data.get("reviewer").trim();
  if (!name) throw new Error("Give your name.");
  localStorage.setItem(NAME, name);
  showName();
  return name;
}

/** Resolves to the name to act under, which is asked for if there is none yet. */
export const signature = async () =>
  reviewer() ||
  dialog(
    { title: "Who is reviewing?", action: "Save", submit: rememberName },
    nameField(true),
    h("p.meta", "It is stored with your rulings, and exported with them."),
  );

function become(token) {
  if (token) localStorage.setItem(TOKEN, token);
  else localStorage.removeItem(TOKEN);
  dispatchEvent(new Event("identity"));
}

export const startSession = async (name, password) =>
  become((await send("POST", "session", { name, password })).token);

export async function signOut() {
  await send("DELETE", "session");
  location.hash = "#/feed";
  become(null);
}
