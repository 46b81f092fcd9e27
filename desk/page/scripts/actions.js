// What a reviewer does to a claim. Each action resolves to the claim as it then stands, or to nothing.

import { get, query, reload, send } from "./api.js";
import { claimPath, isDismissed, isMine, mayRule } from "./claims.js";
import { h, toast } from "./dom.js";
import { dialog, field, options } from "./forms.js";
import { lookFurther } from "./look-further.js";
import { may, me, signature } from "./reviewer.js";
import { confirm, correct } from "./ruling-dialog.js";
import { counted } from "./words.js";

let lastDismissed;

/** If a colleague has the claim, asks before going on. */
async function triage(claim, change, verb) {
  const reviewer = await signature();
  if (!reviewer) return;
  const put = (overwrite) => send("PUT", claimPath(claim, "/triage"), { ...change, reviewer, overwrite });
  return put(false).catch((error) => {
    if (error.status !== 409) throw error;
    reload();
    const question = {
      title: "A colleague got there first",
      action: `${verb} anyway`,
      submit: () => put(true),
    };
    return dialog({ ...question, isRisky: true }, h("p", error.message));
  });
}

const told = (message, button) => (changed) => {
  if (changed) toast(message, button);
  return changed;
};

const take = (claim) =>
  isMine(claim)
    ? triage(claim, { state: "open" }, "Release").then(told("Released."))
    : triage(claim, { state: "taken" }, "Take").then(told("Taken: others see that it is yours."));

const restore = (claim) => triage(claim, { state: "open" }, "Restore").then(told("Restored."));

async function dismiss(claim, actions) {
  if (isDismissed(claim)) return restore(claim);
  const changed = await triage(claim, { state: "dismissed" }, "Dismiss");
  if (changed) lastDismissed = claim;
  return told("Dismissed, with its repeats.", h("button", { onclick: actions.u }, "Undo"))(changed);
}

async function undo() {
  const restored = lastDismissed && (await restore(lastDismissed));
  lastDismissed = undefined;
  return restored;
}

async function assign(claim) {
  if (!(me.name && may("editor"))) return;
  const names = (await get("accounts")).accounts
    .filter((each) => !each.disabled)
    .map(({ name }) => [name, name]);
  const assignee = await dialog(
    { title: "Assign this claim", action: "Assign", submit: (data) => data.get("assignee") },
    field("To", h("select", { name: "assignee" }, options(names, claim.triage?.reviewer))),
  );
  if (assignee)
    return triage(claim, { state: "taken", assignee }, "Assign").then(told(`Assigned to ${assignee}.`));
}

async function signOff(claim) {
  const reviewer = claim.review?.awaits_sign_off && may("editor") && (await signature());
  if (!reviewer) return;
  const submit = () => send("POST", claimPath(claim, "/sign-off"), { reviewer, revision: claim.revision });
  const signed = await dialog(
    { title: "Sign off this ruling?", action: "Sign off", submit },
    h("p", "Its corrections go out to subscribers, and it can be exported as ClaimReview."),
  );
  return told("Signed off.")(signed?.claim);
}

async function withdraw(claim) {
  const reviewer = claim.review && (await signature());
  if (!reviewer) return;
  const submit = () =>
    send("DELETE", claimPath(claim, `/review${query({ reviewer, revision: claim.revision })}`));
  const reach = claim.review.about === "post" ? "This post is" : "The claim and its repeats are";
  const done = await dialog(
    { title: "Withdraw this ruling?", action: "Withdraw", submit, isRisky: true },
    h("p", `${reach} checked afresh. Whoever was told of the ruling gets a correction.`),
  );
  return done && told(`Withdrawn from ${counted(done.changed, "claim")}.`)(done.claim);
}

const ifAllowed = (action) => (claim) =>
  mayRule(claim)
    ? action(claim)
    : toast("An editor has ruled on this claim. Only an editor may change that.");

/** The actions by their keys, for whichever claim `current()` gives. One runs at a time. */
export function actionsOn(current, afterwards) {
  let isBusy = false;
  const bound = (action) => async () => {
    if (isBusy || !(current() || action === undo)) return;
    isBusy = true;
    try {
      const changed = await action(current(), actions);
      if (changed) afterwards(changed, action === undo);
    } catch (error) {
      toast(`Not saved. ${error.message}`);
    } finally {
      isBusy = false;
    }
  };
  const actions = {
    t: bound(take),
    a: bound(assign),
    d: bound(dismiss),
    u: bound(undo),
    c: bound(ifAllowed(confirm)),
    e: bound(correct),
    l: bound(lookFurther),
    s: bound(signOff),
    w: bound(ifAllowed(withdraw)),
  };
  return actions;
}
