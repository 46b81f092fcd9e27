// Numbers, times and verdicts in words.

import { h } from "./dom.js";

export const LABELS = ["refuted", "disputed", "supported", "unverified"];

export const STANCES = { asserts: "Asserts it", denies: "Denies it", discusses: "Only discusses it" };
// Words that came with a post, but are not its own text
export const PARTS = { image: "image description", link: "link card", quote: "quoted post" };
export const NOT_ASSERTED = "This post doesn't assert it";

export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);
export const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 4 });
export const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Rounding must not turn a model's guess into certainty.
export const percent = (share) => `${Math.min(99, Math.round(share * 100))}%`;

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const WHOLE_DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const moment = (time) => MOMENT.format(new Date(time));

// A date with no time is stored as midnight in UTC, which further west would show as the day before.
const isWholeDay = (time) => time.endsWith("T00:00:00Z");

export const exactly = (time) => (isWholeDay(time) ? WHOLE_DAY.format(new Date(time)) : moment(time));

function age(time) {
  const minutes = Math.floor((Date.now() - new Date(time)) / 60000);
  let words = (isWholeDay(time) ? WHOLE_DAY : DAY).format(new Date(time));
  if (!isWholeDay(time) && minutes > -5 && minutes < 24 * 60) {
    words =
      minutes < 1 ? "just now" : minutes < 60 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
  }
  return words;
}

export const ago = (time) => h("time.ago", { datetime: time, title: exactly(time) }, age(time));

export function updateTimes() {
  for (const time of document.querySelectorAll("time.ago"))
    if (time.textContent !== age(time.dateTime)) time.textContent = age(time.dateTime);
}

export function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${number(Math.round(seconds / 3600))} h`;
}

export function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const tail = [minutes, rest].map((part) => String(part).padStart(2, "0")).join(":");
  return hours ? `${hours}:${tail}` : tail;
}

/** The one way that a verdict is shown, so that none can pass for a person's. */
export const badge = (label, review) =>
  h(
    `span.badge.${label}${review ? ".reviewed" : ""}`,
    review?.about === "post" ? "Not asserted" : (review?.rating ?? capital(label)),
    h("small", review ? " · reviewed" : " · automatic"),
  );

function reading({ kind, value, upper, bound, unit, currency }) {
  const amount = [value, upper]
    .filter((each) => each != null)
    .map(kind === "date" ? String : number)
    .join(" to ");
  const words = [bound, amount, currency ?? unit].filter(Boolean).join(" ");
  return (words ? `${kind}: ${words}` : kind).replaceAll("_", " ");
}

/** The claim's text with its quantities marked. Their offsets count code points, as Array.from does. */
export function highlighted({ text, quantities }) {
  const points = Array.from(text);
  const parts = [];
  let done = 0;
  for (const quantity of quantities.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (quantity.start < done) continue;
    const words = points.slice(quantity.start, quantity.end).join("");
    parts.push(points.slice(done, quantity.start).join(""), h("mark", { title: reading(quantity) }, words));
    done = quantity.end;
  }
  return [...parts, points.slice(done).join("")];
}

export const isSpreading = (narrative) => Date.now() - new Date(narrative.last_seen) <= 3600e3;
export const isRising = (narrative) => isSpreading(narrative) && narrative.rate > 1 && narrative.rise > 0;
