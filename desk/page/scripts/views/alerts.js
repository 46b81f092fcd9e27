import { get, send } from "../api.js";
import { dotted, h, page, toast } from "../dom.js";
import { actionButton, dialog } from "../forms.js";
import { languageName } from "../languages.js";
import { redrawn } from "../redraw.js";
import { may } from "../reviewer.js";
import { editSubscription, subscriptionForm } from "../subscription-form.js";
import { capital, counted, moment, number, percent } from "../words.js";

const TONES = { ok: "supported", failing: "disputed", stopped: "refuted" };
const STATES = { ok: "Working", failing: "Failing", stopped: "Stopped by the receiver" };

function terms({ rule, digest_minutes, max_per_hour }) {
  const any = (words, list) => list.length > 0 && `${words} ${list.map((each) => `“${each}”`).join(" or ")}`;
  const parts = [
    capital(rule.verdicts.join(" or ")),
    rule.min_confidence && `at least ${percent(rule.min_confidence)} confident`,
    any("with", rule.keywords),
    any("about", rule.topics),
    any("by", rule.speakers),
    any("from", rule.sources),
    rule.stances.length > 0 && `where the post ${rule.stances.join(" or ")} it`,
    rule.already_checked !== null && (rule.already_checked ? "already checked" : "not yet checked"),
    rule.languages.length > 0 && `in ${rule.languages.map(languageName).join(" or ")}`,
    rule.surge && `from ${counted(rule.surge, "post")} an hour`,
    digest_minutes && `in a digest every ${counted(digest_minutes, "minute")}`,
    max_per_hour && `at most ${counted(max_per_hour, "message")} an hour`,
  ];
  return `${parts.filter(Boolean).join(", ")}.`;
}

function card(subscription) {
  const { id, name, state } = subscription;
  const path = `subscriptions/${encodeURIComponent(id)}`;

  const button = (label, act) => actionButton(label, act, id);

  async function test() {
    toast("Sending a test…");
    const { failure } = await send("POST", `${path}/test`);
    toast(failure ? `The test did not arrive: ${failure}` : "The test was delivered.");
  }

  const remove = () =>
    dialog(
      { title: "Remove this subscription?", action: "Remove", submit: () => send("DELETE", path) },
      h("p", h("b", name), " will get no more alerts, and those that wait for it are dropped."),
    );

  return h(
    "li.card.stack",
    h(".line.apart", h("h2", h("bdi", name)), h(`span.toned.${TONES[state]}`, STATES[state])),
    h("p", terms(subscription)),
    state !== "ok" && subscription.last_error && h("p.problem", subscription.last_error),
    h(
      ".line.apart",
      dotted(
        subscription.service,
        `${number(subscription.sent)} sent`,
        `${number(subscription.queued)} waiting`,
        subscription.last_sent_at && `last sent ${moment(subscription.last_sent_at)}`,
        state === "failing" &&
          subscription.next_attempt_at &&
          `next try ${moment(subscription.next_attempt_at)}`,
      ),
      may("editor") &&
        h(
          ".line",
          state !== "ok" && button("Try again now", () => send("POST", `${path}/retry`)),
          button("Edit", () => editSubscription(subscription)),
          button("Send a test", test),
          button("Remove", remove),
        ),
    ),
  );
}

export function alerts() {
  const list = h("ul.stack");
  const draw = (found) => (found.length ? found.map(card) : h("li.soft", "There are no subscriptions yet."));
  const purpose =
    "One alert a narrative, by webhook, Slack, Teams, Discord or email. Corrections follow by themselves.";
  return {
    element: page(
      "Alerts",
      purpose,
      list,
      may("editor") ? subscriptionForm() : h("p.soft", "An editor can add or change one."),
    ),
    refresh: async () => redrawn(list, [(await get("subscriptions")).subscriptions], draw),
  };
}
