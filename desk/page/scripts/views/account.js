// One's own name, password and tokens.

import { TOKEN, get, send } from "../api.js";
import { dotted, h, toast } from "../dom.js";
import {
  actionButton,
  dialog,
  field,
  form,
  input,
  newPassword,
  options,
  password,
  showSecret,
} from "../forms.js";
import { redrawn } from "../redraw.js";
import { ROLES, may, me, nameField, rememberName, signOut } from "../reviewer.js";
import { teamPage } from "../team-page.js";
import { capital, moment } from "../words.js";

function changePassword() {
  async function submit(data) {
    const { token } = await send("PUT", "me/password", Object.fromEntries(data));
    localStorage.setItem(TOKEN, token);
    toast("Changed. You are signed out everywhere else.");
  }
  return dialog(
    { title: "Change your password", action: "Change", submit },
    field("Current password", password("current")),
    newPassword("New password", "new"),
  );
}

async function makeToken() {
  const submit = (data) =>
    send("POST", "tokens", { ...Object.fromEntries(data), days: Number(data.get("days")) || null });
  const roles = Object.entries(ROLES).filter(([role]) => may(role));
  const made = await dialog(
    { title: "New token", action: "Make it", submit },
    field("What it is for", input("label", { required: true, maxlength: 100 })),
    field("It acts as", h("select", { name: "role" }, options(roles))),
    field("Days until it expires", input("days", { type: "number", min: 1, max: 3650 }), "Empty: never"),
  );
  if (made) showSecret("Keep this token", "A script sends it as “Authorization: Bearer TOKEN”.", made.secret);
}

function tokenRow({ id, label, account, role, expires_at }) {
  const revoke = () =>
    dialog(
      { title: "Revoke this token?", action: "Revoke", submit: () => send("DELETE", `tokens/${id}`) },
      h("p", "Whatever uses ", h("b", label), " is refused from now on."),
    );
  return h(
    "li",
    h(
      ".line.apart",
      h("div", h("b", label), dotted(account, ROLES[role], expires_at && `until ${moment(expires_at)}`)),
      actionButton("Revoke", revoke, id),
    ),
  );
}

function withoutAccount() {
  const save = (data) => toast(`You review as ${rememberName(data)}.`);
  const purpose =
    "Without an account, your name is only a label. It is stored and exported with your rulings.";
  const buttons = h(
    ".line",
    h("button.primary", "Save"),
    me.via === "desk_token" && actionButton("Sign out", signOut),
  );
  const advice = h(
    "p.soft",
    "So that nobody can sign another's name, ",
    h("a", { href: "#/people" }, "make accounts"),
    ".",
  );
  return { element: teamPage("account", purpose, h(".card", form(save, nameField(true), buttons)), advice) };
}

export function account() {
  if (!me.name) return withoutAccount();
  const tokens = h("ul.sources");
  const draw = (found) => (found.length ? found.map(tokenRow) : h("li.soft", "There are none."));
  const element = teamPage(
    "account",
    "Your rulings are stored and exported under this name.",
    h(
      "section.card.line.apart",
      h("div", h("h2", me.name), h("p.soft", capital(ROLES[me.role]))),
      me.via === "password" &&
        h(".line", actionButton("Change password", changePassword), actionButton("Sign out", signOut)),
    ),
    h(
      "section.card.stack",
      h(".line.apart", h("h2", "Tokens for scripts"), actionButton("New token", makeToken)),
      tokens,
    ),
  );
  return { element, refresh: async () => redrawn(tokens, [(await get("tokens")).tokens], draw) };
}
