import { get, query } from "../api.js";
import { claimTags } from "../claim-card.js";
import { dotted, empty, fill, h, page } from "../dom.js";
import { languageName, written } from "../languages.js";
import { redrawn } from "../redraw.js";
import { speechReport } from "../speech-report.js";
import { badge, clock, counted, highlighted, total } from "../words.js";
import { workbench } from "../workbench.js";

const MOST = 200;

/** The sentence before may be another speaker's, so it stands above the name. */
function turn(claim, above) {
  return [
    claim.previous !== above?.text && claim.previous && h("p.said.before", "… ", claim.previous),
    h("span.meta", claim.offset != null && clock(claim.offset)),
    h(
      ".line",
      claim.speaker && h("b", h("bdi", claim.speaker)),
      badge(claim.verdict, claim.review),
      claimTags(claim),
    ),
    h("p.said", written(claim), highlighted(claim)),
  ];
}

function claimByClaim(recording, params) {
  const place = `transcripts/${encodeURIComponent(recording)}`;
  const summary = h(".stack");
  const header = h("header", h("h1", recording), h("a", { href: `#/${place}` }, "← The report"), summary);
  const search = (chosen) => ({
    recording,
    speaker: chosen.get("speaker"),
    verdict: chosen.getAll("verdict"),
    lang: chosen.get("lang"),
    order: "spoken",
    limit: MOST,
  });
  const nothing = async () => empty("No claims", h("a", { href: "#/transcripts" }, "See all transcripts"));
  const bench = workbench({ place, params, header, search, row: turn, rowClass: ".turn", nothing });

  function draw({ verdict, speaker }, chosen, lang) {
    const link = (name, words) =>
      h(
        "a.button.chip",
        {
          href: `#/${place}${query({ view: "spoken", speaker: name, lang })}`,
          "aria-current": name === chosen && "true",
          "data-key": words,
        },
        h("span.words", words),
      );
    return [
      dotted(
        counted(total(verdict), "flagged claim"),
        lang && `only those in ${languageName(lang)}`,
        "the sentence before each is in grey",
      ),
      h(
        ".line.chips",
        link(null, "Everyone"),
        Object.entries(speaker).map(([name, count]) => link(name, `${name} (${count})`)),
      ),
    ];
  }

  async function refresh() {
    const lang = params.get("lang");
    const [counts] = await Promise.all([
      get("counts", { recording, lang, by: ["verdict", "speaker"] }),
      bench.refresh(),
    ]);
    redrawn(summary, [counts, params.get("speaker"), lang], draw);
  }

  return { ...bench, refresh, update: (next) => bench.update((params = next)) };
}

/** The report or, while the address names a claim or asks for it, the claims one by one. */
function transcript(recording, params) {
  const [element, keys] = [h(".either"), {}];
  let kind, view;

  function update(next) {
    const wanted = next.has("claim") || next.has("view") ? claimByClaim : speechReport;
    if (wanted === kind) return view.update(next);
    [kind, view] = [wanted, wanted(recording, next)];
    for (const key of Object.keys(keys)) delete keys[key];
    Object.assign(keys, view.keys);
    fill(element, view.element).parentElement?.scrollTo(0, 0);
    return true;
  }

  update(params);
  return { element, keys, update, refresh: () => view.refresh() };
}

function shelf() {
  const results = h("div");
  const row = ([name, count]) =>
    h(
      "li",
      h(
        "a.row",
        { href: `#/transcripts/${encodeURIComponent(name)}`, "data-key": name },
        h("b", h("bdi", name)),
        h("span.meta", counted(count, "flagged claim")),
      ),
    );
  const draw = (found) =>
    found.length
      ? h("ol.rows.card", found.map(row))
      : empty(
          "No transcripts yet",
          h("p.soft", "Paste or upload a speech, a debate or its captions."),
          h("p", h("a.button.next", { href: "#/add" }, "Add a transcript")),
          h("p.soft", "Or follow live captions from a terminal, while their file grows:"),
          h("pre", "claimstream watch --follow debate.vtt"),
        );
  return {
    element: page(
      "Transcripts",
      "A report of each speech, debate or hearing: what is worth checking, and all that was said.",
      results,
    ),
    refresh: async () =>
      redrawn(
        results,
        [Object.entries((await get("counts", { by: "recording", limit: MOST })).recording)],
        draw,
      ),
  };
}

export const transcripts = ({ id, params }) => (id ? transcript(id, params) : shelf());
