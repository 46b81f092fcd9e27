// What is waiting for the workers: a view, and a line at the top of every page.

import { get } from "../api.js";
import { fill, h, page, table } from "../dom.js";
import { redrawn } from "../redraw.js";
import { counted, duration, number } from "../words.js";

// Offsets are committed once a second, so a few records always seem to wait.
const BEHIND_SECONDS = 10;
const MANY_UNDETECTED = 1000;

const oldest = ({ urgent, normal }) => Math.max(urgent.oldest_seconds ?? 0, normal.oldest_seconds ?? 0);
const waiting = ({ urgent, normal }) => Math.max(urgent.claims, normal.claims);
const isBehind = (found) => oldest(found) >= BEHIND_SECONDS;
const isAtRisk = (found) => found.retention_seconds && oldest(found) > found.retention_seconds / 2;

function brief(found) {
  if (!found) return "Backlog unknown";
  if (found.runner === "local") return "No queue";
  if (isBehind(found)) return `${number(waiting(found))} waiting · ${duration(oldest(found))}`;
  return found.undetected >= MANY_UNDETECTED ? `${number(found.undetected)} unread` : "No backlog";
}

let isAsking = false;

export async function showBacklog(link) {
  if (isAsking) return;
  isAsking = true;
  const found = await get("backlog").catch(() => null);
  isAsking = false;
  const words = brief(found);
  if (link.textContent !== words) fill(link, words);
  link.classList.toggle("hot", !words.startsWith("No "));
}

const noQueue = () => [
  h(
    "p",
    "There is no queue. “claimstream watch” reads posts only as fast as it verifies them, in the order that they come, so a burst waits in its file or at its source.",
  ),
  h(
    "p.soft",
    "If workers on Kafka fill this desk, start it with their kafka_brokers and kafka_prefix to see their backlog.",
  ),
];

function summary(found) {
  if (isBehind(found))
    return `Verification is ${duration(oldest(found))} behind. Urgent claims go first, and the rest wait their turn.`;
  if (found.undetected >= MANY_UNDETECTED) return "Verification is up to date, and the filters have posts to read.";
  return "The workers are keeping up.";
}

function queues(found) {
  if (found.runner === "local") return noQueue();
  const row = (name, holds, { claims, oldest_seconds }) => [
    h("b", name),
    holds,
    counted(claims, "claim"),
    oldest_seconds == null ? "–" : duration(oldest_seconds),
  ];
  return [
    h("p", summary(found)),
    isAtRisk(found) &&
      h("p.problem", "The oldest claims are over halfway to being deleted unverified. Add workers now."),
    table(
      ["Queue", "Holds", "Waiting", "Oldest"],
      [
        [h("b", "Detection"), "Posts and sentences for the filters", number(found.undetected), "–"],
        row("Urgent", "The most check-worthy claims, and those that are spreading", found.urgent),
        row("Normal", "Every claim, in order. Those that went ahead are skipped", found.normal),
      ],
    ),
    found.retention_seconds && h("p.soft", `Kafka keeps a waiting claim for ${duration(found.retention_seconds)}.`),
  ];
}

export function backlog() {
  const content = h(".stack");
  return {
    element: page("Backlog", "What has come in and has no verdict yet.", content),
    refresh: async () => redrawn(content, [await get("backlog")], queues),
  };
}
