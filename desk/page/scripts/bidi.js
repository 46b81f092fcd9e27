// Right-to-left text among left-to-right words.

const LETTERS = "\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc";
const RIGHT_TO_LEFT = new RegExp(`[${LETTERS}]`, "g");
const QUOTATION_OR_RUN = new RegExp(
  `((?<=“)[^“”${LETTERS}]*[${LETTERS}][^“”]*(?=”)|[${LETTERS}](?:[^A-Za-z“”"()]*[${LETTERS}])?)`,
);
const LINK_OR_HANDLE = /(https?:\/\/\S+|@\w(?:[\w.@-]*\w)?)/g;

export const hasRightToLeft = (text) => text.search(RIGHT_TO_LEFT) >= 0;

/** By most of its letters: dir="auto" goes by the first, which is often a handle's or a brand's. */
export function directionOf(text) {
  if (!hasRightToLeft(text)) return "ltr";
  const words = text.replace(LINK_OR_HANDLE, "");
  return 2 * words.match(RIGHT_TO_LEFT)?.length > (words.match(/\p{L}/gu)?.length ?? 0) ? "rtl" : "ltr";
}

/** Whether it is somebody's name or title alone, with no word of ours before it. */
export const isRightToLeft = (text) => text.search(RIGHT_TO_LEFT) === 0 && directionOf(text) === "rtl";

const isolating = (pattern, text) =>
  text.split(pattern).map((part, index) => {
    if (index % 2 === 0) return part;
    return Object.assign(document.createElement("bdi"), { textContent: part, dir: directionOf(part) });
  });

/** A sentence of ours that may have other people's words in it, with those set apart. */
export function withRunsIsolated(sentence) {
  return hasRightToLeft(sentence) ? isolating(QUOTATION_OR_RUN, sentence) : sentence;
}

/** Within right-to-left text, @name would show as name@. */
export const withHandlesIsolated = (text) => isolating(LINK_OR_HANDLE, text);
