import { get, query, reload } from "../api.js";
import { dotted, empty, h, page } from "../dom.js";
import { options } from "../forms.js";
import { isMultilingual, languageChoices, languageName, languageTag, written } from "../languages.js";
import { redrawn } from "../redraw.js";
import { LABELS, ago, badge, capital, isRising, isSpreading, number } from "../words.js";

const A_PAGE = 100;
const ORDERS = [
  ["top", "Most repeated"],
  ["rising", "Rising now"],
];
const PERIODS = [
  ["", "Seen at any time"],
  ["1", "Seen in the last day"],
  ["7", "Seen in the last week"],
];

const figure = (value, name) => h("span", h("b", value), name);

function row(narrative, { lang, since }) {
  const { wording, languages } = narrative;
  const rising = isRising(narrative);
  const scope = [lang && `in ${languageName(lang)}`, since && "in this period"].filter(Boolean).join(" ");
  const link = h(
    "a.row.narrative",
    { href: `#/feed${query({ narrative: narrative.id, state: "any", lang })}`, "data-key": narrative.id },
    h(
      ".stack",
      h(
        ".line",
        badge(narrative.verdict, narrative.reviewed),
        rising && h("span.tag.hot", "↑ Rising"),
        languages.some((code) => code !== "en") && languages.map(languageTag),
      ),
      h("p.said", written(narrative), narrative.text),
      wording && h("p.said.soft", written(wording), wording.text),
      dotted(
        h("span", "First seen ", ago(narrative.first_seen)),
        h("span", "last seen ", ago(narrative.last_seen)),
      ),
    ),
    h(
      ".figures",
      narrative.posts_in_period != null && figure(number(narrative.posts_in_period), scope),
      figure(
        number(narrative.count),
        `${narrative.count === 1 ? "post" : "posts"}${narrative.posts_in_period == null ? "" : " in all"}`,
      ),
      figure(number(narrative.authors), narrative.authors === 1 ? "author" : "authors"),
      figure(isSpreading(narrative) ? number(narrative.rate) : "–", "an hour"),
    ),
  );
  return h("li", link);
}

function nothing(order) {
  return order === "rising"
    ? empty(
        "Nothing is rising",
        h("p.soft", "No claim was repeated more in the last hour than in the one before."),
      )
    : empty("No narratives", h("p.soft", "They appear here as claims are flagged."));
}

export function narratives({ params }) {
  const results = h(".stack");
  const choice = (name, label, choices) =>
    h("select", { name, "aria-label": label }, options(choices, params.get(name)));
  const verdicts = [["", "Any verdict"], ...LABELS.map((label) => [label, capital(label)])];
  const chosen = () => Object.fromEntries(new FormData(filters));

  let pages = 1;

  const more = () => h("p", h("button", { onclick: () => reload(pages++), "data-key": "more" }, "Show more"));
  const draw = (found, hasMore, order, scope) => {
    const rows = found.map((each) => row(each, scope));
    return found.length ? [h("ol.rows.card", rows), hasMore && more()] : nothing(order);
  };

  function onchange() {
    pages = 1;
    history.replaceState(null, "", `#/narratives${query(chosen())}`);
    reload();
  }

  async function refresh() {
    const asked = chosen();
    const { order, verdict, days, lang } = asked;
    const since = days && order === "top" ? new Date(Date.now() - days * 86400e3).toISOString() : null;
    const [found, wanted] = [new Map(), pages];
    let offset = 0;
    for (let page = 0; page < wanted && offset !== null; page++) {
      const answer = await get("narratives", { order, verdict, since, lang, limit: A_PAGE, offset });
      for (const narrative of answer.narratives) found.set(narrative.id, narrative);
      offset = answer.next_offset;
    }
    if (query(asked) === query(chosen()) && wanted === pages)
      redrawn(results, [[...found.values()], offset !== null, order, { lang, since: !!since }], draw);
  }

  const filters = h(
    "form.fields.four",
    { onchange },
    choice("order", "Order", ORDERS),
    choice("verdict", "Verdict", verdicts),
    choice("days", "Period", PERIODS),
    (isMultilingual() || params.get("lang")) &&
      choice("lang", "Language", [["", "Any language"], ...languageChoices(params.get("lang"))]),
  );
  const purpose = "Every wording of one claim is one row. A denial, or another figure, is another narrative.";
  return { element: page("Narratives", purpose, filters, results), refresh };
}
