// What claims are checked against.

import { get, send } from "../api.js";
import { dotted, h, page } from "../dom.js";
import { actionButton, dialog, field, form, group, input, option } from "../forms.js";
import { importList, longText, upload } from "../imports.js";
import { redrawn } from "../redraw.js";
import { may } from "../reviewer.js";
import { counted, number } from "../words.js";

const PUBLIC_SOURCES = [
  ["fact-checkers", "Fact-checkers' newest articles"],
  ["claim-review", "The ClaimReview archive"],
  ["world-bank", "World Bank indicators"],
];

function row({ name, passages, fact_checks, series }) {
  const remove = () =>
    dialog(
      {
        title: "Remove this evidence?",
        action: "Remove",
        isRisky: true,
        submit: () => send("DELETE", `evidence/${encodeURIComponent(name)}`),
      },
      h(
        "p",
        "No claim will be checked against ",
        h("b", h("bdi", name)),
        " any more. Recent verdicts that rest on it are checked again.",
      ),
    );
  const sizes = dotted(
    fact_checks > 0 && counted(fact_checks, "fact-check"),
    passages > 0 && counted(passages, "passage"),
    series > 0 && `${number(series)} series`,
  );
  return h(
    "li.line.apart",
    h("div", h("b", h("bdi", name)), sizes),
    may("editor") && actionButton("Remove", remove, name),
  );
}

function fileForm(imports) {
  const files = input("files", { type: "file", multiple: true, required: true });
  async function submit(data) {
    const values = { collection: data.get("collection").trim(), place: data.get("place").trim() };
    for (const file of files.files) await upload("evidence", { ...values, name: file.name }, file);
    element.reset();
    await imports.showNewest();
  }
  const element = form(
    submit,
    field("Files", files, [
      "PDF, Word, Excel, CSV, JSON, ClaimReview, HTML, text, or a ZIP of them. ",
      imports.limit,
    ]),
    h(
      ".fields",
      field("Collection", input("collection", { maxlength: 100 }), "If empty, each file is its own"),
      field("Place", input("place", { maxlength: 100 }), "What a table is about, if it does not say"),
    ),
    h(".line", h("button.primary", "Add the files")),
  );
  return element;
}

function textForm(imports) {
  async function submit(data) {
    const given = [...data].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value);
    const { text, ...about } = Object.fromEntries(given);
    if (!text) throw new Error("Paste the passage, or the claim that was checked.");
    const record = { ...about, [about.rating ? "claim" : "text"]: text };
    await upload("evidence", { collection: about.title }, new Blob([JSON.stringify(record)]));
    element.reset();
    await imports.showNewest();
  }
  const element = form(
    submit,
    field("The passage, or the claim that was checked", longText("text", { rows: 4, required: true })),
    h(
      ".fields",
      field("Title", input("title", { required: true, maxlength: 100 })),
      field(
        "Rating",
        input("rating", { maxlength: 100 }),
        "Only for a fact-check, such as False. Without one, the text is taken to be true",
      ),
      field("Address", input("url", { type: "url", maxlength: 2000 }), "It is cited, not fetched"),
      field("Publisher", input("publisher", { maxlength: 100 })),
      field("Published", input("date", { type: "date" })),
    ),
    h(".line", h("button.primary", "Add the text")),
  );
  return element;
}

function fetchForm(imports) {
  async function submit(data) {
    if (!data.has("source")) throw new Error("Choose a source.");
    await send("POST", "evidence/fetch", { sources: data.getAll("source") });
    await imports.showNewest();
  }
  return form(
    submit,
    group(
      "Sources",
      PUBLIC_SOURCES.map(([value, label]) => option("checkbox", "source", value, label, true)),
    ),
    h("p.meta", "The desk downloads these itself. The archive is large, and takes long the first time."),
    h(".line", h("button.primary", "Fetch")),
  );
}

export function evidence() {
  const imports = importList(["evidence", "fetch"]);
  const list = h("div");
  const draw = (found) =>
    found.length
      ? h("ul.card.collections", found.map(row))
      : h("p.notice", "There is no evidence yet, so every claim is unverified.");
  const way = (title, content, open) => h("details.card.way", { open }, h("summary", title), content);
  const ways = may("editor")
    ? h(
        ".stack",
        way("Upload files", fileForm(imports), true),
        way("Paste a passage or a fact-check", textForm(imports)),
        way("Fetch public fact-checks and statistics", fetchForm(imports)),
      )
    : h("p.soft", "An editor can add or remove evidence.");
  return {
    element: page(
      "Evidence",
      "What claims are checked against. When it changes, recent claims are checked again.",
      list,
      ways,
      imports.element,
    ),
    async refresh() {
      await imports.refresh(); // first, so that the list has whatever is shown as done
      redrawn(list, [(await get("evidence")).collections], draw, { ages: false });
    },
  };
}
