// Confirming and correcting. Each resolves to the claim as it then stands, or to nothing.

import { get, reload, send } from "./api.js";
import { claimPath, isMine, mayRule } from "./claims.js";
import { fill, h, hostOf, toast } from "./dom.js";
import { dialog, field, group, input, option, options } from "./forms.js";
import { written } from "./languages.js";
import { may, me, nameField, rememberName, reviewer } from "./reviewer.js";
import { LABELS, NOT_ASSERTED, capital, counted, highlighted } from "./words.js";

const WATCH_MS = 400;
const POST = "post"; // the choice beside the four verdicts
const CHOICES = [...LABELS, POST];

const standing = ({ review, verdict }) => (review?.about === "post" ? POST : verdict);

function announce({ review }, changed) {
  const repeats = changed > 1 ? `, with ${counted(changed - 1, "repeat")}` : "";
  const done = review.about === "post" ? "Cleared this post alone." : `Ruled ${review.verdict}${repeats}.`;
  toast(review.awaits_sign_off ? `${done} It awaits an editor's sign-off.` : done);
}

/** Resolves once the claim itself is ruled. Reaching its repeats takes the models, and goes on meanwhile. */
function saved(claim, ruling) {
  return new Promise((resolve, reject) => {
    let isStored = false;
    const watching = setInterval(async () => {
      const stored = await get(claimPath(claim)).catch(() => claim);
      if (stored.revision <= ruling.revision || stored.review?.reviewer !== ruling.reviewer) return;
      clearInterval(watching);
      isStored = true;
      resolve(stored);
    }, WATCH_MS);
    send("POST", claimPath(claim, "/review"), ruling)
      .then(({ claim: ruled, changed }) => {
        if (ruled.review) announce(ruled, changed);
        resolve(ruled);
        if (isStored) reload();
      })
      .catch((error) =>
        isStored ? toast(`Ruled, but perhaps not on its repeats. ${error.message}`) : reject(error),
      )
      .finally(() => clearInterval(watching));
  });
}

/** Until the reviewer touches them, the sources are those that an export would cite for the chosen verdict. */
function sourceFields(claim) {
  let isTouched = false;
  const pieces = [...Map.groupBy(claim.evidence, (each) => each.id).values()].map(([first]) => first);
  const box = ({ id, title, text, url }) =>
    option(
      "checkbox",
      "evidence",
      id,
      h("span", h("bdi", title || text.slice(0, 80)), h("span.meta", " ", hostOf(url))),
    );
  const addresses = input("addresses", { spellcheck: "false", placeholder: "https://…" });
  const element = h(
    ".stack",
    { oninput: () => (isTouched = true) },
    pieces.length > 0 && h("fieldset", h("legend", "Cite"), h(".choices", pieces.map(box))),
    field(pieces.length ? "Other sources" : "Sources", addresses, "Addresses, with spaces between"),
  );

  function follow(choice) {
    if (isTouched) return;
    const cited = choice === standing(claim) ? claim.cited : [];
    const isPiece = (source) => pieces.some(({ id }) => id === source.evidence_id);
    for (const each of element.querySelectorAll("[name=evidence]"))
      each.checked = cited.some((source) => source.evidence_id === each.value);
    addresses.value = cited.flatMap((source) => (!isPiece(source) && source.url) || []).join(" ");
  }

  const titleOf = (url) => claim.cited.find((source) => source.url === url)?.title ?? "";
  const chosen = (data) => [
    ...data.getAll("evidence").map((id) => ({ evidence_id: id })),
    ...(addresses.value.match(/\S+/g) ?? []).map((url) => ({ url, title: titleOf(url) })),
  ];
  return { element, follow, chosen };
}

function ratingField(claim) {
  const select = h("select", { name: "rating" });
  const element = field("Rating", select, "The desk's own word, which exports and alerts give");
  function follow(choice) {
    const words = Object.keys(me.ratings).filter((word) => me.ratings[word] === choice);
    element.hidden = !words.length;
    fill(
      select,
      options([["", capital(choice ?? "")], ...words.map((word) => [word, word])], claim.review?.rating),
    );
  }
  return { element, follow };
}

function reachOf(choice) {
  const reach =
    choice === POST
      ? "It holds for this post alone. The claim keeps its verdict everywhere else."
      : "It holds for the claim: for this post and every repeat, also those to come.";
  return me.sign_off && !(me.name && may("editor"))
    ? `${reach} An editor signs it off before it goes out.`
    : reach;
}

function rule(claim, title, choices) {
  let revision = claim.revision;
  const choiceIn = (data) => (choices ? data.get("verdict") : standing(claim));
  const [sources, rating, reach] = [sourceFields(claim), ratingField(claim), h("p.meta")];
  const note = h("textarea", {
    name: "note",
    rows: 3,
    maxlength: 2000,
    dir: "auto",
    autofocus: !choices && !!reviewer(),
  });
  const earlierNote = (choice) => (choice === standing(claim) && claim.review?.note) || "";
  let isNoteTouched = false;
  note.addEventListener("input", () => (isNoteTouched = true));

  function follow(choice) {
    sources.follow(choice);
    rating.follow(choice);
    sources.element.hidden = choice === POST;
    if (!isNoteTouched) note.value = earlierNote(choice);
    fill(reach, choice && reachOf(choice));
  }

  async function submit(data) {
    const choice = choiceIn(data);
    const subject =
      choice === POST
        ? { about: "post" }
        : { verdict: choice, rating: data.get("rating"), sources: sources.chosen(data) };
    try {
      return await saved(claim, {
        ...subject,
        reviewer: rememberName(data),
        note: data.get("note").trim(),
        revision,
      });
    } catch (error) {
      if (error.status !== 409) throw error;
      const latest = await get(claimPath(claim));
      revision = latest.revision;
      reload();
      fill(note.form.querySelector("button.primary"), "Save mine anyway");
      const theirs = latest.review?.note ? ` Their note: “${latest.review.note}”` : "";
      throw new Error(`Not saved. ${error.message}${theirs}`);
    }
  }

  function onkeydown(event) {
    if (event.target.type !== "radio" || !/^[1-5]$/.test(event.key)) return;
    event.preventDefault();
    event.target.form.elements.verdict.value = CHOICES[event.key - 1];
    follow(CHOICES[event.key - 1]);
    (reviewer() ? note : event.target.form.elements.reviewer).focus();
  }

  choices?.addEventListener("change", (event) => follow(event.target.value));
  follow(choices ? null : standing(claim));
  const isAColleagues = claim.triage?.state === "taken" && !isMine(claim);
  return dialog(
    { title, action: choices ? "Correct" : "Confirm", submit, onkeydown },
    h("p.said.why", written(claim), highlighted(claim)),
    isAColleagues && h("p.notice", h("bdi", claim.triage.reviewer), " has taken this claim."),
    choices,
    nameField(!choices && !reviewer()),
    rating.element,
    field("Note", note, "Optional. ClaimReview publishes it as the explanation. Enter saves."),
    sources.element,
    reach,
  );
}

export const confirm = (claim) =>
  rule(
    claim,
    standing(claim) === POST ? "Confirm that this post doesn't assert it" : `Confirm as ${claim.verdict}`,
  );

export function correct(claim) {
  const choice = (value, index) =>
    option("radio", "verdict", value, [value === POST ? NOT_ASSERTED : capital(value), h("kbd", index + 1)]);
  const choices = group("The right verdict", CHOICES.map(choice));
  choices.querySelector("input").required = true;
  // Under an editor's ruling, a reviewer may still clear a post that only inherited it.
  for (const radio of choices.querySelectorAll("input"))
    radio.disabled = !mayRule(claim, radio.value === POST);
  if (!choices.querySelector("input:enabled"))
    return toast("An editor has ruled on this claim. Only an editor may change that.");
  return rule(claim, "Correct the verdict", choices);
}
