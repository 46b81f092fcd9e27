// Labelled fields, forms that show their own errors, and dialogs.

import { reload } from "./api.js";
import { fill, h, problem, toast } from "./dom.js";

let fieldsMade = 0;

export function field(label, control, hint) {
  control.id = `field-${++fieldsMade}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  const help = hint && h("span.meta", { id: `${control.id}-hint` }, hint);
  return h(".field", h("label", { for: control.id }, label), control, help);
}

export const input = (name, attributes) => h("input", { name, autocomplete: "off", ...attributes });

/** An Arabic keyboard has a comma of its own. */
export const commaSeparated = (text) =>
  text
    .split(/[,،]/)
    .map((part) => part.trim())
    .filter(Boolean);

/** What an edit has changed. Sending only that keeps a colleague's edit of the rest. */
export const differences = (before, after) =>
  Object.fromEntries(
    Object.entries(after).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])),
  );

export const password = (name, attributes) =>
  input(name, {
    type: "password",
    required: true,
    maxlength: 1000,
    autocomplete: "current-password",
    ...attributes,
  });

/** It is optional if `ifEmpty` says what an empty one means. */
export const newPassword = (label, name, ifEmpty) =>
  field(
    label,
    password(name, { autocomplete: "new-password", minlength: 10, required: !ifEmpty }),
    ["At least 10 characters", ifEmpty].filter(Boolean).join(". "),
  );

export const options = (choices, chosen) =>
  choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));

export const option = (type, name, value, label, checked) =>
  h("label.option", h("input", { type, name, value, checked }), label);

export const group = (legend, ...choices) => h("fieldset", h("legend", legend), h(".line", choices));

/** `submit(data, button)` is called one at a time, and what it throws is shown in the form. */
export function form(submit, ...content) {
  const trouble = h("div", { hidden: true });
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    trouble.hidden = true;
    try {
      await submit(new FormData(element), event.submitter);
    } catch (error) {
      fill(trouble, problem(error)).hidden = false;
      trouble.scrollIntoView({ block: "nearest" });
    } finally {
      element.ariaBusy = "false";
    }
  }
  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea"))
      return;
    event.preventDefault();
    if (!event.repeat) element.requestSubmit();
  }
  const element = h("form", { onsubmit, onkeydown }, content, trouble);
  return element;
}

/** A button outside a form. What `act` throws is shown, and then the view is loaded again. */
export function actionButton(label, act, of = "") {
  async function onclick() {
    await act().catch((error) => toast(error.message));
    reload();
  }
  return h("button", { type: "button", onclick, "data-key": `${of} ${label}` }, label);
}

/**
 * Resolves to what `submit` gave, or to undefined if the dialog was cancelled. What has been sent cannot be
 * called back, so nothing closes the dialog meanwhile. If it `isRisky`, a stray Enter cancels.
 */
export function dialog({ title, action, submit, onkeydown, isRisky }, ...content) {
  return new Promise((resolve) => {
    function close(result) {
      element.close();
      element.remove();
      resolve(result);
    }
    async function save(data, button) {
      if (cancel) cancel.disabled = true;
      try {
        close(await submit?.(data, button));
      } finally {
        if (cancel) cancel.disabled = false;
      }
    }
    const cancel =
      submit && h("button", { type: "button", autofocus: isRisky, onclick: () => close() }, "Cancel");
    const onclose = () => (cancel?.disabled && element.isConnected ? element.showModal() : close());
    const oncancel = (event) => cancel?.disabled && event.preventDefault();
    const body = form(save, h("h2", title), content, h(".line.buttons", cancel, h("button.primary", action)));
    body.lastChild.after(body.querySelector(".buttons")); // what went wrong stands above the buttons
    const element = h("dialog", { "aria-label": title, onclose, oncancel, onkeydown }, body);
    document.body.append(element);
    element.showModal();
  });
}

export const showSecret = (title, purpose, secret) =>
  dialog({ title, action: "I have kept it" }, h("p", `${purpose} It is not shown again.`), h("pre", secret));
