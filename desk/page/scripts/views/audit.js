// Who did what.

import { get, query, reload } from "../api.js";
import { empty, h, table } from "../dom.js";
import { redrawn } from "../redraw.js";
import { teamPage } from "../team-page.js";
import { capital, moment } from "../words.js";

const MOST_CHARS = 80;
const VIAS = { token: "by a token", desk_token: "no account", open: "no account", terminal: "in a terminal" };
const ACTIONS = {
  "claim.rule": "Ruled",
  "claim.sign-off": "Signed off",
  "claim.withdraw": "Withdrew a ruling",
  "claim.take": "Took",
  "claim.assign": "Assigned",
  "claim.dismiss": "Dismissed",
  "claim.reopen": "Reopened",
  "claims.export": "Exported",
  "text.check": "Checked a text",
  "session.start": "Signed in",
  "session.end": "Signed out",
  "session.refused": "Failed to sign in",
};

const shortened = (text) => (text.length > MOST_CHARS ? `${[...text].slice(0, MOST_CHARS).join("")}…` : text);

function subject(action, target, text) {
  if (["session.start", "session.end"].includes(action)) return null;
  if (!(target && action.startsWith("claim."))) return h("bdi", target);
  if (!text) return h("span.soft", "A claim that is no longer stored");
  return h("a", { href: `#/claims/${encodeURIComponent(target)}` }, h("bdi", shortened(text)));
}

function row({ at, actor, via, action, target, detail, text }) {
  return [
    h("span.soft", moment(at)),
    [
      actor ? h("a", { href: `#/audit${query({ actor })}` }, h("bdi", actor)) : "Someone",
      VIAS[via] && h("span.meta", ` ${VIAS[via]}`),
    ],
    ACTIONS[action] ?? capital(action.replace(".", ": ")),
    subject(action, target, text),
    h("bdi", detail),
  ];
}

export function audit({ params }) {
  const results = h(".stack");
  const filter = { actor: params.get("actor"), target: params.get("target") };
  let pages = 1;

  const more = () => h("p", h("button", { onclick: () => reload(pages++), "data-key": "more" }, "Show more"));
  const draw = (actions, hasMore) =>
    actions.length
      ? [h(".card", table(["When", "Who", "Did", "To", "Detail"], actions.map(row))), hasMore && more()]
      : empty("Nothing has been done yet");

  async function refresh() {
    const found = [];
    let before;
    for (let page = 0; page < pages && before !== null; page++) {
      const answer = await get("audit", { ...filter, before });
      found.push(...answer.actions.map((each) => ({ ...each, text: answer.claims[each.target] })));
      before = answer.next_before;
    }
    redrawn(results, [found, before !== null], draw);
  }

  const narrowed =
    (filter.actor || filter.target) &&
    h(
      "p",
      filter.actor ? ["Only ", h("b", filter.actor)] : "Only one claim",
      ". ",
      h("a", { href: "#/audit" }, "Show everything"),
    );
  return { element: teamPage("audit", "Who did what, newest first.", narrowed, results), refresh };
}
