// The accounts, for an administrator.

import { get, reload, send } from "../api.js";
import { dotted, h, toast } from "../dom.js";
import { actionButton, dialog, field, form, input, newPassword, option, options } from "../forms.js";
import { redrawn } from "../redraw.js";
import { ROLES, me, startSession } from "../reviewer.js";
import { teamPage } from "../team-page.js";
import { capital } from "../words.js";

const ABOUT_ROLES =
  "Reviewers rule on claims. Editors also assign, sign off, have the last word, and manage what comes in and goes out. Administrators also manage people.";

const roleField = (chosen) => {
  const choices = Object.entries(ROLES).map(([role, name]) => [role, capital(name)]);
  return field("Role", h("select", { name: "role" }, options(choices, chosen)));
};

function row({ name, role, disabled, has_password }) {
  const path = `accounts/${encodeURIComponent(name)}`;
  const submit = (data) =>
    send("PATCH", path, {
      role: data.get("role"),
      password: data.get("password") || null,
      disabled: data.has("disabled"),
    });
  const edit = () =>
    dialog(
      { title: `Edit ${name}`, action: "Save", submit },
      roleField(role),
      newPassword("New password", "password", "Leave it empty to keep the old one"),
      option(
        "checkbox",
        "disabled",
        "yes",
        "Disabled: cannot sign in, and its tokens stop working",
        disabled,
      ),
    );
  const remove = () =>
    dialog(
      { title: "Remove this account?", action: "Remove", submit: () => send("DELETE", path) },
      h(
        "p",
        "The rulings of ",
        h("b", name),
        " stay. Someone who signs in through a proxy would come back: disable them instead.",
      ),
    );
  const facts = dotted(
    capital(ROLES[role]),
    name === me.name && "you",
    disabled && "disabled",
    !has_password && "no password",
  );
  const buttons = h(
    ".line",
    actionButton("Edit", edit, name),
    name !== me.name && actionButton("Remove", remove, name),
  );
  return h("li", h(".line.apart", h("div", h("b", h("bdi", name)), facts), buttons));
}

function newAccount(isFirst) {
  async function submit(data) {
    const [name, password] = [data.get("name"), data.get("password") || null];
    await send("POST", "accounts", { name, password, role: data.get("role") });
    if (isFirst) return startSession(name, password);
    fields.reset();
    toast(`Added ${name}.`);
    reload();
  }
  const fields = form(
    submit,
    h("h2", isFirst ? "Make your own account first" : "New account"),
    isFirst && h("p.soft", "It is an administrator's. From then on, everyone must sign in."),
    h(
      ".fields",
      field("Name", input("name", { required: true, maxlength: 100 })),
      newPassword("Password", "password", !isFirst && "Leave it empty if a proxy signs them in"),
      !isFirst && roleField(),
    ),
    h("p", h("button.primary", "Add the account")),
  );
  return fields;
}

export function people() {
  const list = h("ul.sources.card", { hidden: true });
  const adding = h("section.card");
  async function refresh() {
    const { accounts } = await get("accounts");
    list.hidden = !accounts.length;
    redrawn(list, [accounts], () => accounts.map(row));
    redrawn(adding, [!accounts.length], newAccount, { ages: false });
  }
  return { element: teamPage("people", ABOUT_ROLES, list, adding), refresh };
}
