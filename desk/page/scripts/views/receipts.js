import { get, query } from "../api.js";
import { fill, h, page } from "../dom.js";
import { field, form, input } from "../forms.js";
import { written } from "../languages.js";
import { ago, badge, highlighted } from "../words.js";

function scale({ score, threshold }) {
  const at = (share) => `${100 * Math.min(1, Math.max(0, share))}%`;
  return h(
    ".line",
    h("span.scale", h("i", { style: { width: at(score) } }), h("b", { style: { left: at(threshold) } })),
    h("span.meta", `Score ${score.toFixed(3)}, threshold ${threshold.toFixed(3)}`),
  );
}

function step({ receipt, explanation, claim }) {
  const place = receipt.position === null ? "The whole post" : `Sentence ${receipt.position + 1}`;
  const outcome = receipt.reason === "judged" ? "flagged" : `stopped at ${receipt.stage}`;
  return h(
    `li.${claim?.verdict ?? "unverified"}`,
    h(".line.apart", h("b", `${place}: ${outcome}`), h("span.meta", ago(receipt.at))),
    h("p", explanation),
    receipt.score !== null && receipt.threshold !== null && scale(receipt),
    claim &&
      h(
        ".line",
        badge(claim.verdict, claim.review),
        h(
          "a.said",
          { href: `#/claims/${encodeURIComponent(claim.id)}`, ...written(claim) },
          highlighted(claim),
        ),
      ),
  );
}

/** A sentence that an edit kept has only its latest receipt, so an earlier version shows what was taken out. */
function versions(sentences) {
  const byVersion = Map.groupBy(sentences, ({ receipt }) => receipt.post_version ?? 1);
  const numbers = [...byVersion.keys()].sort((a, b) => b - a);
  const title = (number, index) =>
    index === 0
      ? `The latest version${number > 1 ? ", after an edit" : ""}`
      : `${number === 1 ? "The original" : "An earlier edit"}: the sentences that have since gone`;
  return numbers.map((number, index) => [
    (numbers.length > 1 || number > 1) && h("h3", title(number, index)),
    h("ol.steps", byVersion.get(number).map(step)),
  ]);
}

function posts(sentences) {
  const byPost = Map.groupBy(sentences, ({ receipt }) => receipt.post_key);
  return [...byPost].map(([key, own]) => h("section.card.stack", h("h2.meta", key), versions(own)));
}

export function receipts({ params }) {
  const result = h(".stack", { "aria-live": "polite" });

  async function submit(data) {
    const post = data.get("post").trim();
    history.replaceState(null, "", `#/receipts${query({ post })}`);
    fill(result);
    const { sentences, explanation } = await get("receipts", { post });
    fill(
      result,
      explanation ? h("section.card.stack", h("h2", "No receipt"), h("p", explanation)) : posts(sentences),
      h(
        "p.soft",
        "To get a verdict all the same, paste its text into ",
        h("a", { href: "#/check" }, "Check a claim"),
        ".",
      ),
    );
  }

  const post = input("post", { value: params.get("post"), required: true, maxlength: 2000, autofocus: true });
  const fields = form(
    submit,
    field("The post's id or address", post),
    h("p", h("button.primary", "Look up")),
  );
  if (params.get("post")) queueMicrotask(() => fields.requestSubmit());
  const purpose = "Every sentence leaves a receipt, without its text, that says how far it got.";
  return { element: page("Why was this post not flagged?", purpose, h(".card", fields), result) };
}
