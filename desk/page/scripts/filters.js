// The search that the feed and the export share, as it stands in the page's address.

import { reviewer } from "./reviewer.js";
import { STANCES } from "./words.js";

export const EXACT = ["source", "method", "speaker", "author", "recording", "narrative", "assignee"];

const HOUR = 3600e3;

/** The API's filters. */
export function filtersOf(params) {
  const hours = Number(params.get("hours"));
  const since = hours > 0 && hours < 1e5 ? new Date(Date.now() - hours * HOUR).toISOString() : null;
  return {
    q: params.get("q"),
    verdict: params.getAll("verdict"),
    since,
    stance: params.get("stance"),
    already_checked: params.get("already_checked"),
    lang: params.get("lang"),
    ...Object.fromEntries(EXACT.map((name) => [name, params.get(name)])),
  };
}

/** The same, for the feed, which lists the open claims unless the address says otherwise. */
export function feedFiltersOf(params) {
  const state = params.get("state") || "open";
  return { ...filtersOf(params), state, ...(state === "mine" && { assignee: reviewer() || "nobody yet" }) };
}

export const STANCE_CHOICES = [["", "Any"], ...Object.entries(STANCES)];

export const CHECKED_CHOICES = [
  ["", "Either"],
  ["true", "Already checked"],
  ["false", "Not yet checked"],
];

export const PERIODS = [
  ["", "Any time"],
  ["1", "The last hour"],
  ["24", "The last day"],
  ["168", "The last week"],
  ["720", "The last 30 days"],
];
