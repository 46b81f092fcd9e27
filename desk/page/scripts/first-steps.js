// What an empty desk says.

import { get } from "./api.js";
import { empty, h } from "./dom.js";
import { may } from "./reviewer.js";

const step = (title, isDone, ...content) =>
  h("li", h(".line", h("h3", title), isDone && h("span.toned.supported", "✓ Done")), content);

export async function firstSteps() {
  const [{ collections }, { watches }] = await Promise.all([get("evidence"), get("watches")]);
  const hasEvidence = collections.length > 0;
  const link = (href, words, isNext) => h(isNext ? "a.button.next" : "a.button", { href }, words);
  return empty(
    "No claims yet",
    h(
      "ol.first-steps",
      step(
        "1. Add evidence",
        hasEvidence,
        h(
          "p.soft",
          "Claims are checked against fact-checks, reports and tables. Without any, each is unverified.",
        ),
        may("editor")
          ? h("p", link("#/evidence", "Add evidence", !hasEvidence))
          : !hasEvidence && h("p", "Ask an editor to add some."),
      ),
      step(
        "2. Bring in something to check",
        false,
        h(
          "p.soft",
          "Paste or upload a transcript, a file of posts or a reader's tip. Or watch keywords and feeds.",
        ),
        h(
          ".line",
          link("#/add", "Paste or upload", hasEvidence),
          (may("editor") || watches.length > 0) &&
            link("#/watches", watches.length ? "See the watches" : "Start a watch"),
        ),
      ),
    ),
    h(
      "p.meta",
      "Claims appear here as they are flagged, also those of “claimstream watch” and of the workers.",
    ),
  );
}
