// Saved watches of keywords, accounts and feeds.

import { get, send } from "../api.js";
import { dotted, h, page } from "../dom.js";
import { actionButton, dialog, input } from "../forms.js";
import { languageName } from "../languages.js";
import { redrawn } from "../redraw.js";
import { may } from "../reviewer.js";
import { editWatch, watchForm } from "../watch-form.js";
import { ago, counted, number } from "../words.js";

const HEALTH = {
  starting: ["unverified", "Starting"],
  working: ["supported", "Working"],
  failing: ["refuted", "Failing"],
  unattended: ["refuted", "Not running"],
  paused: ["disputed", "Paused"],
  stopped: ["unverified", "Stopped"],
};
const ADVICE = {
  unattended: "No desk has reported on it for a minute. Look at the log of “claimstream serve”.",
  paused: "When it is resumed, it catches up on what the source still has.",
  stopped: "When it is started, it reads from then on.",
};

function terms({ source, keywords, accounts, languages }) {
  const any = (words, list) => list.length > 0 && `${words} ${list.map((each) => `“${each}”`).join(" or ")}`;
  const where = source.replace(/^bluesky$/, "Bluesky").replace(/^mastodon:/, "Mastodon at ");
  const spoken = languages.length > 0 && `in ${languages.map(languageName).join(" or ")}`;
  return [where, any("with", keywords), any("by", accounts), spoken].filter(Boolean).join(", ");
}

function card(watch) {
  const { id, name, state, health, activity } = watch;
  const [tone, words] = HEALTH[health];
  const act = (label, action) => actionButton(label, () => send("POST", `watches/${id}/${action}`), id);
  const remove = () =>
    dialog(
      {
        title: "Remove this watch?",
        action: "Remove",
        isRisky: true,
        submit: () => send("DELETE", `watches/${id}`),
      },
      h("p", h("b", h("bdi", name)), " will read no more. The claims that it has flagged stay."),
    );
  return h(
    "li.card.stack.watch",
    h(".line.apart", h("h2", h("bdi", name)), h(`span.toned.${tone}`, words)),
    h("p", terms(watch)),
    health === "failing" && h("p.problem", activity.error, " It is tried again by itself."),
    ADVICE[health] && h("p.soft", ADVICE[health]),
    h(
      ".line.apart",
      dotted(
        `${counted(activity.posts, "post")} matched`,
        activity.filtered_out > 0 && `${number(activity.filtered_out)} did not`,
        activity.claims > 0 &&
          h("a", { href: "#/feed?order=newest", "data-key": id }, counted(activity.claims, "claim")),
        activity.rejected > 0 && `${number(activity.rejected)} unreadable`,
        activity.heard_at && h("span", "answered ", ago(activity.heard_at)),
        activity.last_event_at && h("span", "newest item ", ago(activity.last_event_at)),
      ),
      may("editor") &&
        h(
          ".line",
          health === "failing" && act("Try again now", "start"),
          state === "running" ? act("Pause", "pause") : act(state === "paused" ? "Resume" : "Start", "start"),
          state !== "stopped" && act("Stop", "stop"),
          actionButton("Edit", () => editWatch(watch), id),
          actionButton("Remove", remove, id),
        ),
    ),
  );
}

export function watches() {
  const list = h("ul.stack");
  const server = input("server", { maxlength: 200 });
  const draw = (found) => (found.length ? found.map(card) : h("li.soft", "There are no watches yet."));
  return {
    element: page(
      "Watches",
      "Keywords, accounts and feeds that are followed for as long as the desk runs, also after a restart.",
      list,
      may("editor") ? watchForm(server) : h("p.soft", "An editor can add or change one."),
    ),
    async refresh() {
      const { watches: found, mastodon_server } = await get("watches");
      server.defaultValue = mastodon_server ?? "";
      redrawn(list, [found], draw);
    },
  };
}
