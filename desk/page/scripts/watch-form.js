// A watch, new or edited.

import { reload, send } from "./api.js";
import { h, toast } from "./dom.js";
import { commaSeparated, dialog, differences, field, form, group, input, option } from "./forms.js";
import { languageBoxes } from "./languages.js";

const SOURCES = [
  ["bluesky", "Bluesky"],
  ["mastodon", "Mastodon"],
  ["feed", "A news feed"],
];
const BLANK = { source: "bluesky", keywords: [], accounts: [], languages: [] };

function termsOf(data) {
  const tag = data.get("tag").trim().replace(/^#/, "");
  const sources = {
    bluesky: "bluesky",
    mastodon: `mastodon:${data.get("server").trim()}${tag && `#${tag}`}`,
    feed: data.get("url"),
  };
  return {
    name: data.get("name"),
    source: sources[data.get("source")],
    keywords: commaSeparated(data.get("keywords")),
    accounts: commaSeparated(data.get("accounts")),
    languages: data.getAll("language"),
  };
}

/** The fields, and a function that shows only those of the chosen source. */
function fieldsFor({ name, source, keywords, accounts, languages }, server) {
  const [, host, tag] = source.match(/^mastodon:([^#]*)#?(.*)$/) ?? [];
  const kind = source === "bluesky" ? source : host ? "mastodon" : "feed";
  if (host) server.defaultValue = host;
  const url = input("url", { type: "url", maxlength: 2000, value: kind === "feed" && source });
  const words = (each, list) => input(each, { value: list.join(", "), dir: "auto" });
  const only = {
    mastodon: h(
      ".fields",
      field("Server", server, "Such as social.example"),
      field("Hashtag", input("tag", { maxlength: 100, value: tag }), "If empty, the server's public stream"),
    ),
    feed: field(
      "The feed's address",
      url,
      "RSS or Atom. A Mastodon account has one too: add .rss to its address",
    ),
  };
  const sources = group(
    "Source",
    SOURCES.map(([value, label]) => option("radio", "source", value, label, value === kind)),
  );
  function showChosen() {
    for (const [each, part] of Object.entries(only))
      part.hidden = each !== sources.querySelector(":checked").value;
    url.required = !(url.disabled = only.feed.hidden);
    server.required = !only.mastodon.hidden;
  }
  sources.addEventListener("change", showChosen);
  showChosen();
  const fields = [
    field("Name", input("name", { value: name, required: true, maxlength: 100, dir: "auto" })),
    sources,
    Object.values(only),
    h(
      ".fields",
      field("Keywords", words("keywords", keywords), "With commas between. A post needs one of them"),
      field(
        "Accounts",
        words("accounts", accounts),
        "With commas between. If you give keywords too, it needs both",
      ),
    ),
    languageBoxes("Only posts in", "language", languages),
  ];
  return [fields, showChosen];
}

export function watchForm(server) {
  async function submit(data) {
    await send("POST", "watches", termsOf(data));
    element.reset();
    showChosen();
    reload();
  }
  const [fields, showChosen] = fieldsFor(BLANK, server);
  const element = form(
    submit,
    h("h2", "A new watch"),
    fields,
    h(".line", h("button.primary", "Start watching")),
  );
  return h(".card", element);
}

export async function editWatch(watch) {
  const server = input("server", { maxlength: 200 });
  const submit = (data) => send("PATCH", `watches/${watch.id}`, differences(before, termsOf(data)));
  const closed = dialog(
    { title: "Edit the watch", action: "Save", submit },
    fieldsFor(watch, server)[0],
    h("p.meta", "It goes on from where it has got to, unless you change its source."),
  );
  const before = termsOf(new FormData(server.form));
  if (await closed) toast("Saved.");
}
