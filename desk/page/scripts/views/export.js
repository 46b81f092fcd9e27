import { get, query, reload, request } from "../api.js";
import { fill, h, page } from "../dom.js";
import { CHECKED_CHOICES, EXACT, PERIODS, STANCE_CHOICES, filtersOf } from "../filters.js";
import { field, form, group, input, option, options } from "../forms.js";
import { isMultilingual, languageChoices } from "../languages.js";
import { LABELS, capital, counted, total } from "../words.js";

const FORMATS = [
  ["csv", "CSV, for a spreadsheet"],
  ["claimreview", "ClaimReview, for publishing"],
  ["jsonl", "JSON lines"],
];

export async function save(response) {
  const [, download] = response.headers.get("Content-Disposition").match(/filename="(.+)"/);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60e3);
}

export function exporting({ params }) {
  const tally = h("span.soft", { role: "status" });
  const lang = params.get("lang");
  let counts = 0;

  function submit(data) {
    const choices = {
      format: data.get("format"),
      include_automatic: data.has("automatic"),
      publisher: data.get("publisher").trim(),
    };
    return request("GET", `export${query({ ...filtersOf(data), ...choices })}`).then(save);
  }

  async function refresh() {
    const [asked, data] = [++counts, new FormData(fields)];
    publisher.hidden = data.get("format") !== "claimreview";
    const { verdict } = await get("counts", {
      ...filtersOf(data),
      state: data.has("automatic") ? "any" : "reviewed",
    });
    const words = counted(total(verdict), data.has("automatic") ? "claim" : "reviewed claim");
    if (asked === counts && tally.textContent !== words) fill(tally, words);
  }

  const publisher = field(
    "Publisher",
    input("publisher", { maxlength: 100 }),
    "Named as each review's author. If empty, the reviewer is. Rulings on one post alone, and those that await sign-off, are left out.",
  );
  const fields = form(
    submit,
    group(
      "Format",
      FORMATS.map(([value, label], index) => option("radio", "format", value, label, !index)),
    ),
    publisher,
    group(
      "Only these verdicts",
      LABELS.map((label) =>
        option("checkbox", "verdict", label, capital(label), params.has("verdict", label)),
      ),
    ),
    h(
      ".fields",
      field("Words", input("q", { value: params.get("q"), maxlength: 500, dir: "auto" })),
      field("Flagged in", h("select", { name: "hours" }, options(PERIODS, params.get("hours")))),
      field("The post", h("select", { name: "stance" }, options(STANCE_CHOICES, params.get("stance")))),
      field(
        "Fact-checks",
        h("select", { name: "already_checked" }, options(CHECKED_CHOICES, params.get("already_checked"))),
      ),
      (isMultilingual() || lang) &&
        field(
          "Language",
          h("select", { name: "lang" }, options([["", "Any"], ...languageChoices(lang)], lang)),
        ),
      EXACT.filter((name) => params.get(name)).map((name) =>
        field(capital(name), input(name, { value: params.get(name), dir: "auto" })),
      ),
    ),
    option(
      "checkbox",
      "automatic",
      "yes",
      "Add verdicts that no person has ruled on. They are marked as automatic.",
    ),
    h(".line", h("button.primary", "Download"), tally),
  );
  fields.addEventListener("change", reload);
  return {
    element: page(
      "Export",
      "By default, only what a reviewer has confirmed or corrected.",
      h(".card", fields),
    ),
    refresh,
  };
}
