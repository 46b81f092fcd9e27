// The desk's languages: their names, their directions, and the choice among them.

import { get } from "./api.js";
import { directionOf, hasRightToLeft } from "./bidi.js";
import { h } from "./dom.js";
import { group, option } from "./forms.js";

const OTHER_NAMES = new Intl.DisplayNames("en", { type: "language" });
const known = new Map();

export async function loadLanguages() {
  for (const each of (await get("languages")).languages) known.set(each.code, each);
}

export const languageName = (code) =>
  known.get(code)?.name ?? (/^[a-z]{2,3}$/.test(code) ? OTHER_NAMES.of(code) : code);

const inUse = () => [...known.values()].filter((each) => each.monitored || each.claims > 0);

/** A desk that has only English says nothing of languages. */
export const isMultilingual = () => inUse().some(({ code }) => code !== "en");

/** The attributes for somebody's words. An empty `lang` says that it is unknown, and not the page's. */
export function written({ text, lang }) {
  const isRightToLeft = known.get(lang)?.direction === "rtl" && hasRightToLeft(text);
  return { lang: lang ?? "", dir: isRightToLeft ? "rtl" : directionOf(text) };
}

/** Whether a claim's texts are each shown with their language. */
export const namesLanguages = ({ lang, evidence = [] }) =>
  lang !== "en" || evidence.some((each) => each.lang && each.lang !== "en");

export const languageTag = (code) => code && h("span.tag.language", languageName(code));

/** [code, name] of those in use, and of any others that are already chosen. */
export function languageChoices(...chosen) {
  const codes = new Set([...inUse().map(({ code }) => code), ...chosen.filter(Boolean)]);
  return [...codes].map((code) => [code, languageName(code)]);
}

export const languageBoxes = (legend, name, chosen = []) =>
  group(
    legend,
    languageChoices(...chosen).map(([code, label]) =>
      option("checkbox", name, code, label, chosen.includes(code)),
    ),
    h("span.meta", "With none ticked, any language."),
  );
