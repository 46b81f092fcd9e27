// What is waiting for the workers: a view, and a line at the top of every page.

import { get } from "../api.js";
import { fill, h, page, table } from "../dom.js";
import { redrawn } from "../redraw.js";
import { duration, number } from "../words.js";

// Offsets are committed once a second, so a few records always seem to wait.
const BEHIND_SECONDS = 10;

const age = (...queues) => Math.max(...queues.map((queue) => queue.oldest_seconds ?? 0));
const isBehind = (...queues) => age(...queues) >= BEHIND_SECONDS;

function brief(found) {
  if (!found) return "Backlog unknown";
  if (found.runner === "local") return "No queue";
  if (found.problem) return "No topics found";
  const { detection, urgent, normal } = found;
  // The normal queue has a copy of each urgent claim, until it is skipped.
  const waiting = detection.waiting + Math.max(urgent.waiting, normal.waiting);
  return isBehind(detection, urgent, normal) ? `${number(waiting)} waiting` : "No backlog";
}

let isAsking = false;

export async function showBacklog(link) {
  if (isAsking) return;
  isAsking = true;
  const found = await get("backlog").catch(() => null);
  isAsking = false;
  const words = brief(found);
  if (link.textContent !== words) fill(link, words);
  link.classList.toggle("hot", !["No queue", "No backlog"].includes(words));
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

function summary({ detection, urgent, normal }) {
  if (isBehind(detection))
    return `Detection is ${duration(age(detection))} behind, so even urgent claims wait. Check that the workers run, or add some.`;
  if (isBehind(urgent, normal))
    return `Verification is ${duration(age(urgent, normal))} behind. Urgent claims go first, and the rest wait their turn.`;
  return "Nothing has waited for long.";
}

function queues(found) {
  if (found.runner === "local") return noQueue();
  if (found.problem) return h("p.problem", found.problem);
  const { detection, urgent, normal, retention_seconds: kept } = found;
  const row = (name, holds, { waiting, oldest_seconds }) => [
    h("b", name),
    holds,
    number(waiting),
    waiting ? duration(oldest_seconds) : "–",
  ];
  return [
    h("p", summary(found)),
    kept &&
      age(detection, urgent, normal) > kept / 2 &&
      h("p.problem", "The oldest are over halfway to being deleted unverified. Add workers now."),
    table(
      ["Queue", "Holds", "Waiting", "Oldest"],
      [
        row("Detection", "Posts and sentences for the filters", detection),
        row("Urgent", "The most check-worthy claims, and those that are spreading", urgent),
        row("Normal", "Every claim, in order. Those that went ahead are skipped", normal),
      ],
    ),
    kept && h("p.soft", `Kafka keeps a waiting claim for ${duration(kept)}.`),
  ];
}

export function backlog() {
  const content = h(".stack");
  return {
    element: page("Backlog", "What has come in and has no verdict yet.", content),
    refresh: async () => redrawn(content, [await get("backlog")], queues),
  };
}
