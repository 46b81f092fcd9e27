// The report of a speech or a debate, for the screen and for paper.

import { get, query, request } from "./api.js";
import { reason, triageTag } from "./claim-card.js";
import { dotted, empty, h, hostOf, outsideLink, table } from "./dom.js";
import { dialog, group, option } from "./forms.js";
import { languageName, languageTag, namesLanguages, written } from "./languages.js";
import { redrawn } from "./redraw.js";
import { save } from "./views/export.js";
import { LABELS, STANCES, badge, capital, clock, counted, exactly, percent, total } from "./words.js";
import { quoted } from "./workings.js";

const UNNAMED = "Not named";
const SIGNS = { refuted: "✗", disputed: "±", supported: "✓", unverified: "?" };
const PARTS = [
  ["all", "Every claim"],
  ["top", "The ten most worth checking"],
  ["checked", "Those already checked"],
];

let lastOpened = {}; // so that coming back from a claim keeps the reader's place

const when = ({ offset }) => offset != null && clock(offset);

/** A passage's text, and its language if all its claims are in one. */
function whole(words) {
  const languages = [...new Set(words.map(({ lang }) => lang).filter(Boolean))];
  return { text: words.map(({ text }) => text).join(""), lang: languages.length === 1 ? languages[0] : null };
}

export function speechReport(recording, params) {
  const place = `#/transcripts/${encodeURIComponent(recording)}`;
  const [about, counts, top, checked, transcript] = Array.from({ length: 5 }, () => h("section.stack"));
  const printsAll = option("checkbox", "transcript", "yes", "Print the whole transcript too", true);
  let loads = 0;
  let isNew = true;

  const filters = () =>
    new URLSearchParams([...params].filter(([name]) => ["speaker", "verdict", "lang"].includes(name)));

  function address(changes) {
    const next = filters();
    for (const [name, value] of Object.entries(changes))
      value === null ? next.delete(name) : next.set(name, value);
    return `${place}?${next}`;
  }

  function claimLink(kind, id, key, ...content) {
    const onclick = () => (lastOpened = { recording, key });
    return h(`a${kind}`, { href: address({ claim: id }), "data-key": key, onclick }, content);
  }

  function languageChips(languages) {
    const chip = (lang, words) =>
      h(
        "a.button.chip",
        { href: address({ lang }), "aria-current": lang === params.get("lang") && "true", "data-key": words },
        words,
      );
    const each = Object.entries(languages).map(([code, count]) =>
      chip(code, `${languageName(code)} (${count})`),
    );
    return each.length > 1 && h(".line.chips.on-screen", chip(null, "Every language"), each);
  }

  function drawCounts(bySpeaker, languages) {
    const [speaker, verdict, lang] = ["speaker", "verdict", "lang"].map((name) => params.get(name));
    const all = Object.fromEntries(
      LABELS.map((label) => [label, Object.values(bySpeaker).reduce((sum, of) => sum + (of[label] ?? 0), 0)]),
    );
    function row([name, of]) {
      const who = name === null ? "Everyone" : name || UNNAMED;
      const link = (label, words, key) =>
        h(
          "a",
          {
            href: address({ speaker: name, verdict: label }),
            "aria-current": name === speaker && label === verdict && "true",
            "aria-label": key && `${who}: ${words} ${key}`,
            "data-key": `${who} ${key}`,
          },
          words,
        );
      return [
        link(null, h("bdi", who)),
        ...LABELS.map((label) => (of[label] ? link(label, of[label], label) : h("span.soft", "–"))),
        total(of),
      ];
    }
    const speakers = Object.entries(bySpeaker);
    const rows = [[null, all], ...(speakers.some(([name]) => name) ? speakers : [])];
    const heads = LABELS.map((label) => h(`span.toned.${label}`, capital(label)));
    const chosen = [speaker !== null && (speaker || UNNAMED), verdict, lang && languageName(lang)];
    return [
      languageChips(languages),
      h(".card.tally", table(["Speaker", ...heads, "All"], rows.map(row))),
      chosen.some(Boolean)
        ? h(
            "p.notice",
            "Showing only ",
            h("b", chosen.filter(Boolean).join(", ")),
            ". ",
            h("a.on-screen", { href: place }, "Show everything"),
          )
        : h("p.meta.on-screen", "Choose a speaker or a number to filter the report."),
    ];
  }

  const source = (claim, { title, text, lang, url, publisher, rating }) =>
    h(
      "li",
      dotted(
        publisher,
        rating && h("b", "Rated “", h("bdi", rating), "”"),
        lang && lang !== claim.lang && `in ${languageName(lang)}`,
        outsideLink(url, title || text.slice(0, 200)) ?? (title || text.slice(0, 200)),
        hostOf(url),
      ),
      title && text && lang && lang !== claim.lang && quoted(text, lang),
      hostOf(url) && h("p.meta.on-paper", url),
    );

  function item(claim) {
    const { id, text, statement, previous, repeats, review, verdict, stance, checkworthiness } = claim;
    const again = (said) =>
      claimLink(
        "",
        said.id,
        `again ${said.id}`,
        [said.speaker, when(said)].filter(Boolean).join(" at ") || "once more",
        said.verdict !== verdict && ` (${said.verdict})`,
      );
    const explanation = !review && verdict !== "unverified" && claim.explanation;
    const { lang, sources } = claim;
    const worded = written({ text: statement, lang });
    const aside = (lead, said) => h("p.meta", `${lead}: “`, h("bdi", written(said), said.text), "”");
    return h(
      "li",
      h(
        ".line",
        badge(verdict, review),
        dotted(
          claim.speaker && h("b", claim.speaker),
          when(claim),
          checkworthiness != null && `check-worthiness ${percent(checkworthiness)}`,
        ),
        namesLanguages({ lang, evidence: sources }) && languageTag(lang),
        stance && stance !== "asserts" && h("span.tag", STANCES[stance]),
        triageTag(claim),
      ),
      h("p.statement", worded, Object.assign(claimLink(".said", id, `listed ${id}`, statement), worded)),
      statement !== text && aside("As said", claim),
      previous && aside("Just before", { text: previous }),
      repeats.length > 0 &&
        h(
          "p.meta",
          `Said ${repeats.length + 1} times. Also: `,
          repeats.map((said, index) => [index > 0 && "; ", again(said)]),
        ),
      (review?.note || explanation) && reason("p", review?.note, explanation),
      sources.length > 0 &&
        h(
          "ul",
          sources.map((each) => source(claim, each)),
        ),
    );
  }

  const list = (title, kind, ifNone) => (claims) => [
    h("h2", title),
    claims.length ? h(`ol.card.reported${kind}`, claims.map(item)) : h("p.soft", ifNone),
  ];

  function words({ text, claim, lang, verdict, reviewed }) {
    if (!claim) return text;
    const status = `${capital(verdict)}, ${reviewed ? "reviewed" : "automatic"}`;
    const sign = h(
      "sup",
      { role: "img", "aria-label": status, title: status },
      SIGNS[verdict],
      reviewed && "R",
    );
    const link = claimLink(`.marked.${verdict}`, claim, `marked ${claim}`, text, sign);
    return Object.assign(link, written({ text, lang }));
  }

  const passage = (each, index, all) =>
    h(
      "li",
      h(
        "p.meta",
        each.speaker && h(each.speaker === all[index - 1]?.speaker ? "b.again" : "b", h("bdi", each.speaker)),
        " ",
        when(each),
      ),
      h("p.said", written(whole(each.words)), each.words.map(words)),
    );

  const drawTranscript = (passages, isWhole) => [
    h("h2", "The transcript"),
    h(
      "p.meta.line",
      LABELS.map((label) => h(`span.marked.${label}`, `${SIGNS[label]} ${label}`)),
      "R means that a person has ruled. The rest are automatic.",
    ),
    !isWhole &&
      h(
        "p.notice",
        "Not all of this transcript is stored here, so some claims stand without the words around them.",
      ),
    h("ol.card.spoken", passages.map(passage)),
  ];

  const drawAbout = (date, bySpeaker) =>
    dotted(
      date && exactly(date),
      counted(
        Object.values(bySpeaker).reduce((sum, of) => sum + total(of), 0),
        "flagged claim",
      ),
      "An automatic verdict is a lead, and not a ruling",
    );

  const exportIt = () =>
    dialog(
      {
        title: "Export this report",
        action: "Download",
        submit: (data) =>
          request(
            "GET",
            `report/export${query({ recording })}&${new URLSearchParams([...filters(), ...data])}`,
          ).then(save),
      },
      group(
        "Claims",
        PARTS.map(([value, label], index) => option("radio", "part", value, label, !index)),
      ),
      group("Format", [
        option("radio", "format", "csv", "CSV, for a spreadsheet", true),
        option("radio", "format", "jsonl", "JSON lines"),
      ]),
      h(
        "p.meta",
        "Each row has its score, its context and the recording's name, and says whether a person has ruled. The report's filters apply.",
      ),
    );

  const body = h(".report-body", counts, top, checked, transcript);
  const trouble = h("div", { hidden: true });
  const tools = h(
    ".line.on-screen",
    h("a.button", { href: `${place}?view=spoken` }, "Review claim by claim"),
    h("button", { onclick: exportIt }, "Export"),
    h("button", { onclick: () => print() }, "Print"),
    printsAll,
  );
  const element = h(".page.report", h("header.stack", h("h1", recording), about), tools, trouble, body);
  transcript.classList.add("whole");

  async function refresh() {
    const load = ++loads;
    const report = await get(`report${query({ recording })}&${filters()}`).catch((error) => {
      if (![404, 414, 422].includes(error.status)) throw error;
      const [title, href, words] =
        error.status === 404
          ? [error.message, "#/transcripts", "See all transcripts"]
          : ["This link cannot be opened", place, "Clear the filters"];
      if (load === loads) redrawn(trouble, [title], () => empty(title, h("a", { href }, words)));
    });
    if (load !== loads) return;
    trouble.hidden = !!report;
    about.hidden = body.hidden = tools.hidden = !report;
    if (!report) return;
    const show = (part, draw, ...data) => redrawn(part, [...data, String(filters())], draw, { ages: false });
    show(about, drawAbout, report.date, report.counts);
    show(counts, drawCounts, report.counts, report.languages);
    show(top, list("Most worth checking", ".ranked", "There is no claim left to check."), report.top);
    show(
      checked,
      list("Already checked", "", "No fact-check in the evidence covers any of these claims."),
      report.already_checked,
    );
    show(transcript, drawTranscript, report.transcript, report.is_whole);
    if (isNew && lastOpened.recording === recording) {
      const link = element.querySelector(`[data-key="${CSS.escape(lastOpened.key)}"]`);
      link?.scrollIntoView({ block: "center" });
      link?.focus();
      lastOpened = {};
    }
    isNew = false;
  }

  return { element, refresh, update: (next) => !!(params = next) };
}
