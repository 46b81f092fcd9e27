// Uploads, and how far each has got.

import { get, query, reload, send } from "./api.js";
import { dotted, h } from "./dom.js";
import { actionButton } from "./forms.js";
import { redrawn } from "./redraw.js";
import { may, me } from "./reviewer.js";
import { LABELS, ago, counted, number, total } from "./words.js";

const STATES = {
  waiting: ["unverified", "Waiting"],
  running: ["unverified", "In progress"],
  done: ["supported", "Done"],
  failed: ["refuted", "Failed"],
  stopped: ["disputed", "Stopped"],
};
const SOON_MS = 1000;

let maxBytes = Infinity;

export const megabytes = (bytes) => `${number(Math.round(bytes / 1e5) / 10)} MB`;

/** A browser hides the desk's own refusal if it comes while a large file is still being sent. */
export async function upload(path, values, file) {
  if (file.size > maxBytes)
    throw new Error(
      `An upload may have ${megabytes(maxBytes)}, and this has ${megabytes(file.size)}. Split it.`,
    );
  return send("POST", path + query(values), file);
}

/** Enter makes a new line in it, and does not send the form. */
export const longText = (name, attributes) =>
  h("textarea", { name, dir: "auto", onkeydown: (event) => event.stopPropagation(), ...attributes });

export const problemList = (problems) =>
  h(
    "ul.problems",
    problems.map(({ where, cause }) => h("li", h("b", h("bdi", where)), ": ", cause)),
  );

const isOver = ({ state }) => !["waiting", "running"].includes(state);
const isEvidence = ({ kind }) => ["evidence", "fetch"].includes(kind);

function figures(job) {
  const { done, rejected, verdicts, published, added, replaced, unchanged, status } = job;
  const refused = rejected > 0 && `${number(rejected)} rejected`;
  if (isEvidence(job)) {
    const stored = [`${number(added)} new`, replaced > 0 && `${number(replaced)} updated`];
    const already = unchanged > 0 && `${number(unchanged)} already there`;
    return [status, ...(job.state === "done" || added > 0 ? [...stored, already] : []), refused];
  }
  if (!done && !isOver(job))
    return [published ? "Starting" : "Starting. The first one waits for the models to load"];
  const noun = job.recording ? "passage" : "post";
  const read =
    done === job.total
      ? counted(done - rejected, noun)
      : `${number(done)} of ${counted(job.total ?? 0, noun)}`;
  if (published) return [`${read} sent to the workers`, refused];
  const labels = LABELS.filter((label) => verdicts[label]).map((label) => `${verdicts[label]} ${label}`);
  return [read, counted(total(verdicts), "claim") + (labels.length ? `: ${labels.join(", ")}` : ""), refused];
}

function links(job) {
  const link = (href, words) => h("a.button", { href, "data-key": `${job.id} ${words}` }, words);
  if (isEvidence(job) || !job.done) return [];
  if (job.recording) return link(`#/transcripts/${encodeURIComponent(job.recording)}`, "Open the report");
  if (job.post_id) return link(`#/receipts${query({ post: job.post_id })}`, "See what was found");
  return link("#/feed?order=newest", "See the newest claims");
}

function card(job) {
  const { id, name, state, error, problems, rejected, by } = job;
  const [tone, words] = STATES[state];
  const isMeasured = job.total && job.done && (!isEvidence(job) || job.done < job.total);
  const stop = () => send("POST", `imports/${id}/stop`);
  const more = rejected - problems.filter((each) => each.rejected).length;
  return h(
    "li.card.stack.import",
    h(".line.apart", h("h3", h("bdi", name)), h(`span.toned.${tone}`, words)),
    !isOver(job) &&
      h("progress", { "aria-label": "Progress", max: job.total, value: isMeasured ? job.done : null }),
    error && h("p.problem", error, !isOver(job) && " It goes on by itself when that is over."),
    isOver(job) &&
      problems.length > 0 &&
      h(
        "details",
        { open: state === "failed" },
        h("summary", rejected ? "What could not be read" : "Notes"),
        problemList(problems),
        more > 0 && h("p.meta", `And ${number(more)} more.`),
      ),
    h(
      ".line.apart",
      dotted(...figures(job), by, ago(job.created_at)),
      h(
        ".line",
        links(job),
        !isOver(job) && (may("editor") || by === me.name) && actionButton("Stop", stop, id),
      ),
    ),
  );
}

/** The latest imports of these kinds. `limit` is an element that says how large a file may be. */
export function importList(kind) {
  const element = h("section.stack", { "aria-label": "Recently added" });
  const limit = h("span");
  let timer;
  const draw = (jobs) => jobs.length > 0 && [h("h2", "Recently added"), h("ol.stack", jobs.map(card))];

  async function refresh() {
    const { imports, max_upload_bytes } = await get("imports", { kind, limit: 10 });
    maxBytes = max_upload_bytes;
    limit.textContent = `Up to ${megabytes(maxBytes)}.`;
    redrawn(element, [imports], draw, { ages: false });
    clearTimeout(timer);
    if (!imports.every(isOver)) timer = setTimeout(() => element.isConnected && reload(), SOON_MS);
  }

  async function showNewest() {
    await refresh();
    element.querySelector("li")?.scrollIntoView({ block: "nearest" });
  }

  return { element, limit, refresh, showNewest };
}
