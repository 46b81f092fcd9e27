// How a verdict was reached: the evidence, the claim diff, the sum, the questions and the chain.

import { dotted, h, hostOf, outsideLink, table } from "./dom.js";
import { languageName, namesLanguages, written } from "./languages.js";
import { capital, number } from "./words.js";

const RELATIONS = {
  same: "The same claim",
  denies: "It denies the checked claim",
  related: "Similar, but not the same claim",
};
const OUTCOMES = { agrees: "✓ Agrees", differs: "✗ Differs", unanswered: "No answer" };

export const section = (title, ...content) => h("section.card", h("h3", title), content);

const outcome = (name) => h(`span.toned.${name}`, OUTCOMES[name] ?? name);

export function quoted(text, lang) {
  const attributes = written({ text, lang });
  const [open, close] = attributes.dir === "rtl" ? "«»" : "“”"; // only the first pair turns with the text
  return h("p.said", attributes, open + text.replace(/^["“«]+|["”»]+$/g, "") + close);
}

function diff({ relation, diff: comparisons }) {
  const rows = comparisons.map(({ aspect, agrees, detail }) => [
    capital(aspect),
    agrees ? "Same" : outcome("differs"),
    detail,
  ]);
  return rows.length
    ? table([RELATIONS[relation] ?? relation, "Result", "Detail"], rows)
    : h("p.meta", RELATIONS[relation]);
}

/** A fact-check's rating comes first: the claim that it quotes is often the falsehood itself. */
function source(evidence, match, namesLanguage) {
  const { rating, claimant, text, summary, publisher, title, date, url, id, location, lang } = evidence;
  const language = namesLanguage && lang && ` in ${languageName(lang)}`;
  return h(
    "li",
    rating == null
      ? language && h("p", "A passage", language, ":")
      : h(
          "p",
          ["Fact-check", language, ", rated ", h("b", h("bdi", rating))],
          claimant && [", of a claim by ", h("bdi", claimant)],
          ":",
        ),
    quoted(text, lang),
    summary && h("p.soft", written({ text: summary, lang }), summary),
    dotted(outsideLink(url, title) ?? (title || id), title && hostOf(url), publisher, date, location),
    match && diff(match),
  );
}

function evidence(claim) {
  const item = (each) =>
    source(
      each,
      each.rating != null && claim.matches.find((match) => match.evidence_id === each.id),
      namesLanguages(claim),
    );
  const decided = claim.evidence.filter(({ id }) => claim.deciding.includes(id));
  const first = decided.length ? decided : claim.evidence.slice(0, 1);
  const rest = claim.evidence.filter((each) => !first.includes(each));
  if (!first.length) {
    const hasOtherGrounds = claim.calculation || claim.chain.length || claim.questions.length;
    const words = "None of this desk's fact-checks, documents or tables was found to bear on this claim.";
    return !hasOtherGrounds && section("Evidence", h("p.soft", words));
  }
  return section(
    decided.length ? "Evidence" : "Closest evidence",
    h("ol.sources", first.map(item)),
    rest.length > 0 &&
      h("details", h("summary", `${rest.length} more, related`), h("ol.sources", rest.map(item))),
  );
}

function sum({ cells, working }) {
  const value = (cell) => [number(cell.value), cell.unit].filter(Boolean).join(cell.unit === "%" ? "" : " ");
  const rows = cells.map((cell) => [cell.series, cell.place, cell.period, value(cell)]);
  return section(
    "The sum",
    working && h("pre.sum", working),
    rows.length > 0 && table(["Series", "Place", "Period", "Value"], rows),
  );
}

function question(asked) {
  return h(
    `li.${asked.outcome}`,
    h(".line.apart", h("b", asked.question), outcome(asked.outcome)),
    h(
      "p",
      "The claim says ",
      h("mark", asked.quantity),
      asked.answer && ["; the source says ", h("b", asked.answer)],
      ".",
    ),
    asked.quote && quoted(asked.quote),
    asked.note && h("p.soft", asked.note),
    dotted(outsideLink(asked.url, asked.source) ?? asked.source, asked.source && hostOf(asked.url)),
  );
}

const hop = ({ title, text, named_by }) =>
  h("li", h("p", h("b", title), named_by && h("span.meta", ` named in ${named_by}`)), quoted(text));

/** What decided comes first. The others are what earlier methods tried. */
export function workings(claim) {
  const tried = [
    claim.chain.length > 0 && section("The chain", h("ol.steps", claim.chain.map(hop))),
    claim.questions.length > 0 &&
      section("Quantity by quantity", h("ol.steps", claim.questions.map(question))),
    claim.calculation && sum(claim.calculation),
  ];
  return ["fact-check", "entailment"].includes(claim.method)
    ? [evidence(claim), tried]
    : [tried, evidence(claim)];
}
