// Saved watches of keywords, accounts and feeds.

import { get, reload, send } from "../api.js";
import { dotted, h, page } from "../dom.js";
import { actionButton, dialog, field, form, group, input, option } from "../forms.js";
import { redrawn } from "../redraw.js";
import { may } from "../reviewer.js";
import { ago, counted, languageName, number } from "../words.js";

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
const SOURCES = [
  ["bluesky", "Bluesky"],
  ["mastodon", "Mastodon"],
  ["feed", "A news feed"],
];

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
    h(".line.apart", h("h2", { dir: "auto" }, name), h(`span.toned.${tone}`, words)),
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
          actionButton("Remove", remove, id),
        ),
    ),
  );
}

const each = (text) =>
  text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);

function watchForm(server) {
  const only = {
    mastodon: h(
      ".fields",
      field("Server", server, "Such as social.example"),
      field("Hashtag", input("tag", { maxlength: 100 }), "If empty, the server's public stream"),
    ),
    feed: field(
      "The feed's address",
      input("url", { type: "url", maxlength: 2000 }),
      "RSS or Atom. A Mastodon account has one too: add .rss to its address",
    ),
  };
  function showChosen() {
    for (const [source, part] of Object.entries(only)) part.hidden = source !== element.elements.source.value;
    element.elements.url.required = !(element.elements.url.disabled = only.feed.hidden);
    server.required = !only.mastodon.hidden;
  }
  async function submit(data) {
    const tag = data.get("tag").trim().replace(/^#/, "");
    const sources = {
      bluesky: "bluesky",
      mastodon: `mastodon:${server.value.trim()}${tag && `#${tag}`}`,
      feed: data.get("url"),
    };
    await send("POST", "watches", {
      name: data.get("name"),
      source: sources[data.get("source")],
      keywords: each(data.get("keywords")),
      accounts: each(data.get("accounts")),
      languages: data.getAll("language"),
    });
    element.reset();
    showChosen();
    reload();
  }
  const element = form(
    submit,
    h("h2", "A new watch"),
    field("Name", input("name", { required: true, maxlength: 100 })),
    group(
      "Source",
      SOURCES.map(([value, label], index) => option("radio", "source", value, label, !index)),
    ),
    Object.values(only),
    h(
      ".fields",
      field("Keywords", input("keywords"), "With commas between. A post needs one of them"),
      field("Accounts", input("accounts"), "With commas between. If you give keywords too, it needs both"),
    ),
    option("checkbox", "language", "en", "Only posts in English"),
    h(".line", h("button.primary", "Start watching")),
  );
  element.addEventListener("change", showChosen);
  showChosen();
  return h(".card", element);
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
