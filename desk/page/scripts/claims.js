// Asks the API for claims, and says how each stands to the person at this browser.

import { get } from "./api.js";
import { may, reviewer } from "./reviewer.js";
import { total } from "./words.js";

export const claimPath = (claim, part = "") => `claims/${encodeURIComponent(claim.id)}${part}`;

export const isMine = ({ triage }) => triage?.state === "taken" && triage.reviewer === reviewer();
export const isDismissed = ({ triage }) => triage?.state === "dismissed";

/** A reviewer may not undo an editor's ruling, but may clear a post that only inherited it. */
export function mayRule({ id, review }, isAboutThePost = false) {
  const isAnEditors = review?.signed_off_by || ["editor", "admin"].includes(review?.role);
  return may("editor") || !isAnEditors || (isAboutThePost && (review.ruled_on ?? id) !== id);
}

/** The claims of the first pages, by id, all as of one moment. */
export async function listPages(search, pages) {
  const found = new Map();
  let [offset, until] = [0, search.until];
  for (let page = 0; page < pages && offset !== null; page++) {
    const answer = await get("claims", { ...search, until, offset });
    for (const claim of answer.claims) found.set(claim.id, claim);
    offset = answer.next_offset;
    until ??= answer.as_of;
  }
  return { found, asOf: until, more: offset !== null };
}

export async function countSince({ order, group, limit, ...filters }, since) {
  return total((await get("counts", { ...filters, since })).verdict);
}

/** Undefined if it has gone. */
export const findClaim = (id) =>
  get(claimPath({ id })).catch((error) => {
    if (error.status !== 404) throw error;
  });
