// Everything about one claim.

import { get, query } from "./api.js";
import { chart } from "./chart.js";
import { isDismissed, isMine, mayRule } from "./claims.js";
import { dotted, fill, h, hostOf, outsideLink } from "./dom.js";
import { languageTag, namesLanguages, written } from "./languages.js";
import { mayLookFurther } from "./look-further.js";
import { redrawn } from "./redraw.js";
import { may, me, reviewer } from "./reviewer.js";
import {
  PARTS,
  STANCES,
  ago,
  badge,
  clock,
  counted,
  exactly,
  highlighted,
  isSpreading,
  moment,
  percent,
} from "./words.js";
import { section, workings } from "./workings.js";

const METHODS = { feedback: "From a ruling on other words", q2fc: "By its quantities" };

const feedLink = (filter, text) =>
  h("a", { href: `#/feed${query({ ...filter, state: "any" })}` }, h("bdi", text));
const claimLink = (id, text) => h("a", { href: `#/claims/${encodeURIComponent(id)}` }, text);
const quote = (text, lang) => h("p.said.why", written({ text, lang }), text);

/** A reviewer's note has a direction of its own, and an explanation is ours. */
export const reason = (selector, note, explanation) =>
  note ? h(selector, written({ text: note }), note) : h(selector, explanation);

function how({ id, review, verdict, method, confidence }) {
  if (review)
    return dotted(
      `Ruled by ${review.reviewer}`,
      review.ruled_on && review.ruled_on !== id && claimLink(review.ruled_on, "on another post"),
      review.signed_off_by && `signed off by ${review.signed_off_by}`,
    );
  return dotted(
    ...(verdict === "unverified"
      ? []
      : [METHODS[method] ?? `By ${method}`, `${percent(confidence)} confident`]),
    "No person has ruled",
  );
}

export function triageTag({ triage }) {
  if (!triage) return null;
  const words =
    triage.state === "dismissed" ? "Dismissed by " : triage.assigned_by ? "Assigned to " : "Taken by ";
  return h(isMine({ triage }) ? "span.tag.hot" : "span.tag", words, h("bdi", triage.reviewer));
}

/** What a reader must know beside the verdict. To assert a claim is the usual case, and has no tag. */
export const claimTags = (claim) => [
  namesLanguages(claim) && languageTag(claim.lang),
  claim.review?.awaits_sign_off && h("span.tag.hot", "Awaits sign-off"),
  claim.review?.about !== "post" &&
    claim.stance &&
    claim.stance !== "asserts" &&
    h("span.tag", STANCES[claim.stance]),
  claim.already_checked && h("span.tag", "Already checked"),
  triageTag(claim),
];

function origin(claim) {
  const { speaker, author, recording, offset, posted_at, source } = claim;
  const transcript =
    recording && `#/transcripts/${encodeURIComponent(recording)}${query({ claim: claim.id })}`;
  return dotted(
    speaker ? feedLink({ speaker }, speaker) : author && feedLink({ author }, author),
    PARTS[claim.part],
    transcript ? h("a", { href: transcript }, recording) : !["post", "check"].includes(source) && source,
    offset != null && `at ${clock(offset)}`,
    posted_at && exactly(posted_at),
    outsideLink(claim.url, "Open the post"),
  );
}

function buttons(claim, actions) {
  const { review } = claim;
  const button = (key, label, kind = "") =>
    h(
      `button${kind}`,
      { onclick: actions[key], "data-key": key, "aria-keyshortcuts": key },
      label,
      h("kbd", { "aria-hidden": "true" }, key.toUpperCase()),
    );
  return h(
    ".line.actions",
    review?.awaits_sign_off && may("editor") && button("s", "Sign off", ".primary"),
    mayRule(claim) && button("c", review ? "Confirm again" : "Confirm", review ? "" : ".primary"),
    mayRule(claim, true) && button("e", "Correct"),
    review &&
      (mayRule(claim) ? button("w", "Withdraw") : h("span.meta", "Only an editor may change this ruling.")),
    !review && [
      button("t", isMine(claim) ? "Release" : "Take"),
      me.name && may("editor") && button("a", "Assign"),
      mayLookFurther(claim) && button("l", "Look further"),
      button("d", isDismissed(claim) ? "Restore" : "Dismiss"),
    ],
  );
}

const citation = ({ url, title, evidence_id }) =>
  h("li", dotted(outsideLink(url, title) ?? (title || evidence_id), title && hostOf(url)));

function head(claim, actions) {
  const { review, parent, resolved, text } = claim;
  return h(
    `header.card.${claim.verdict}`,
    h(".line", badge(claim.verdict, review), how(claim), claimTags(claim)),
    parent && h(".aside", h("span.meta", "In reply to"), quote(parent)),
    h("h2.said", written(claim), highlighted(claim)),
    resolved && resolved !== text && h(".aside", h("span.meta", "Read as"), quote(resolved, claim.lang)),
    origin(claim),
    reason(review?.note ? "p.why.note" : "p.why", review?.note, claim.explanation),
    review?.sources?.length > 0 &&
      h("div", h("span.meta", "The ruling cites"), h("ul", review.sources.map(citation))),
    actions && buttons(claim, actions),
  );
}

let lastChart = {};

function spread(narrative, isRuled) {
  const place = h("div", lastChart.id === narrative.id && chart(lastChart.spread));
  const draw = (found) => {
    if (!found.bars.length) return;
    lastChart = { id: narrative.id, spread: found };
    fill(place, chart(found));
  };
  get(`narratives/${encodeURIComponent(narrative.id)}/spread`).then(draw, (error) =>
    fill(place, h("p.meta", error.message)),
  );
  const figures = [
    h("b", counted(narrative.count, "post")),
    narrative.authors > 0 && ` by ${counted(narrative.authors, "author")}`,
    isSpreading(narrative)
      ? `, ${narrative.rate} in the last hour`
      : [", last seen ", ago(narrative.last_seen)],
  ];
  const ruled = claimLink(narrative.verdict_id, "Another of these posts has a ruling");
  return section(
    "Spread",
    h(".line.apart", h("p", figures), feedLink({ narrative: narrative.id }, "See each post")),
    narrative.reviewed && !isRuled && h(".line", badge(narrative.verdict, true), ruled),
    place,
  );
}

function revision(each, index, all) {
  const { review } = each;
  const signer = review?.signed_off_by && `${review.reviewer}, signed off by ${review.signed_off_by}`;
  const isWithdrawal = !review && all[index + 1]?.review;
  return h(
    `li.${each.verdict}`,
    h(
      ".line",
      badge(each.verdict, review),
      dotted(
        isWithdrawal && "ruling withdrawn",
        review ? signer || review.reviewer : each.method !== "none" && each.method,
        moment(each.decided_at),
      ),
    ),
    reason("p.soft", review?.note, !review && each.explanation),
  );
}

const past = (claim) => [
  section("History", h("ol.steps", [...claim.history, claim].reverse().map(revision))),
  dotted(
    claimLink(claim.id, "Link to this claim"),
    h("a", { href: `#/receipts${query({ post: claim.post_id })}` }, "What became of the rest of its post"),
    may("editor") && h("a", { href: `#/audit${query({ target: claim.id })}` }, "Who did what"),
  ),
];

/** Each part is drawn again only when its own data changes, so that a repeat does not disturb a reader. */
function update(card, claim, actions) {
  const { narrative, ...own } = claim;
  const { method, evidence, matches, chain, questions, calculation, deciding, context, text, review } = own;
  const parts = [
    [[own, me, reviewer()], () => head(claim, actions)],
    [[method, evidence, matches, chain, questions, calculation, deciding], () => workings(claim)],
    [
      [narrative, !!review, narrative && isSpreading(narrative)],
      () => narrative?.count > 1 && spread(narrative, review),
    ],
    [[context], () => context && context !== text && section("In context", quote(context, claim.lang))],
    [[own, me], () => actions && past(claim)],
  ];
  if (!card.children.length) card.append(...parts.map(() => h(".part")));
  parts.forEach(([data, draw], index) => redrawn(card.children[index], data, draw, { ages: false }));
  return card;
}

/** `actions` are given for a stored claim. */
export const claimCard = (claim, actions) =>
  update(h("article.claim", { "data-id": claim.id }), claim, actions);

/** Shows the claim in `place`, keeping what has not changed if it is there already. */
export function showClaim(place, claim, actions) {
  const card = place.firstElementChild;
  if (claim && card?.dataset.id === claim.id) update(card, claim, actions);
  else fill(place, claim && claimCard(claim, actions));
}
