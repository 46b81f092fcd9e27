// A live list of claims beside the one that is open, worked by keyboard.

import { actionsOn } from "./actions.js";
import { reload } from "./api.js";
import { showClaim } from "./claim-card.js";
import { countSince, findClaim, isDismissed, listPages } from "./claims.js";
import { empty, h, toast } from "./dom.js";
import { redrawn } from "./redraw.js";
import { reviewer } from "./reviewer.js";
import { counted } from "./words.js";

const NARROW = matchMedia("(width < 62rem)");
const isDone = (claim) => claim.review || isDismissed(claim);
// For each list that is worked through, whether a claim that was just changed has left it
const LEAVES = { open: isDone, mine: isDone, "awaiting-sign-off": (claim) => !claim.review?.awaits_sign_off };

/**
 * `search(params)` gives the API's query, `row(claim, above)` a row's content, and `nothing(params)` a promise
 * of what to say of an empty list. New rows wait in `notice` while they would move the list under a reader.
 */
export function workbench({ place, params, header, notice, search, row, nothing, rowClass = "" }) {
  let claims = [];
  let opened; // only the reader changes it, so that a key acts on what they have read
  let pages = 1;
  let hasMore = false;
  let listedAt; // while someone reads, the list holds only what was flagged before then
  let loads = 0;

  const list = h("div", h("p.empty.soft", "Loading…"));
  const results = h(".results", list);
  const card = h("div");
  const back = h("a.button", "← Back to the list");
  const pane = h(
    "section.pane",
    { "aria-label": "The open claim", tabindex: -1 },
    h(".back", h("h1.unseen", "A claim"), back),
    card,
  );
  const element = h(".split", h("section.listing", { "aria-label": "Claims" }, header, results), pane);

  const others = (from) => [...from].filter(([name]) => name !== "claim");
  const address = (id) =>
    `#/${place}?${new URLSearchParams([...others(params), ...(id ? [["claim", id]] : [])])}`;
  const isRowOf = (claim) => (each) =>
    each.id === claim?.id ||
    (search(params).group && each.narrative_id && each.narrative_id === claim?.narrative_id);
  const linkOf = (claim) =>
    list.querySelector(`[data-key="${CSS.escape(claims.find(isRowOf(claim))?.id ?? "")}"]`);

  function rows() {
    const item = (claim, index) =>
      h(
        "li",
        h(
          `a.row${rowClass}${isDismissed(claim) ? ".dismissed" : ""}`,
          { href: address(claim.id), "data-key": claim.id },
          row(claim, claims[index - 1]),
        ),
      );
    return [
      h("ol", claims.map(item)),
      hasMore && h("footer", h("button", { onclick: showMore, "data-key": "more" }, "Show more")),
    ];
  }

  function showMore() {
    pages += 1;
    reload();
  }

  function open(claim) {
    if (claim?.id !== opened?.id) pane.scrollTop = 0;
    opened = claim;
    showClaim(card, claim, actions);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    linkOf(claim)?.setAttribute("aria-current", "true");
    element.classList.toggle("reading", params.has("claim") && !!claim);
    back.href = address();
  }

  function moveTo(claim) {
    if (claim && (!NARROW.matches || params.has("claim"))) params.set("claim", claim.id);
    else params.delete("claim");
    history.replaceState(null, "", address(params.get("claim")));
    open(claim);
    linkOf(claim)?.focus();
  }

  const position = () => claims.findIndex(isRowOf(opened));

  function step(by) {
    const next = claims[position() + by] ?? (position() < 0 && claims[0]);
    if (next) moveTo(next);
    else if (by > 0 && hasMore) showMore();
  }

  const actions = actionsOn(
    () => opened,
    (changed, isUndone) => {
      const leaves = LEAVES[search(params).state]?.(changed);
      const [at, isStillOpen] = [position(), changed.id === opened?.id];
      if (leaves) claims = claims.filter((claim) => !isRowOf(changed)(claim));
      if (isUndone || isStillOpen) moveTo(leaves ? (claims[Math.max(at, 0)] ?? claims.at(-1)) : changed);
      reload();
    },
  );

  const chosenId = () => params.get("claim") ?? opened?.id;
  const isBeingRead = () =>
    params.has("claim") ||
    results.scrollTop > 0 ||
    results.getBoundingClientRect().top < 0 ||
    results.matches(":hover");

  function badAddress(error) {
    const [, name] = error.message.match(/^(\w+)/);
    const what = params.has(name) ? `“${name}=${params.getAll(name).join(", ").slice(0, 60)}”` : "a filter";
    return empty(
      "This link cannot be opened",
      h("p.soft", `It has ${what}, which the desk does not understand.`),
      h("a", { href: `#/${place}` }, "Clear the filters"),
    );
  }

  async function refresh() {
    const load = ++loads;
    try {
      await showList(load);
    } catch (error) {
      if (![414, 422].includes(error.status)) throw error;
      if (load !== loads) return;
      claims = [];
      redrawn(list, [address()], () => badAddress(error));
      open(undefined);
    }
  }

  async function showList(load) {
    const until = notice && claims.length && isBeingRead() ? listedAt : null;
    const { found, asOf, more } = await listPages({ ...search(params), until }, pages);
    const wanted = chosenId();
    const [claim, words, waiting] = await Promise.all([
      wanted && (found.get(wanted) ?? findClaim(wanted)),
      !found.size && nothing(params),
      until && countSince(search(params), until),
    ]);
    if (load !== loads) return;
    [claims, hasMore, listedAt] = [[...found.values()], more, asOf];
    const news = () =>
      waiting
        ? h("button.chip", { onclick: catchUp, "data-key": "new" }, `Show ${counted(waiting, "new claim")}`)
        : h("span.live", "Live");
    if (notice) redrawn(notice, [waiting], news);
    redrawn(list, [claims, hasMore, address(), reviewer(), words?.textContent], words ? () => words : rows);
    if (wanted && wanted === chosenId() && !claim) {
      toast("That claim is no longer stored: its post was deleted or edited, or it expired.");
      params.delete("claim");
      opened = undefined;
    }
    open((wanted === chosenId() && claim) || opened || claims[0]);
    if (load === 1) linkOf(opened)?.scrollIntoView({ block: "nearest" });
  }

  function catchUp() {
    [pages, listedAt, results.scrollTop] = [1, null, 0];
    moveTo(undefined);
    reload();
  }

  /** Whether the list must be loaded again. */
  function update(next) {
    const isNewSearch = String(others(next)) !== String(others(params));
    const wasOpen = opened;
    params = next;
    if (isNewSearch) {
      [pages, listedAt, results.scrollTop] = [1, null, 0];
      open(undefined);
      return true;
    }
    const claim = params.has("claim") ? claims.find((each) => each.id === params.get("claim")) : opened;
    open(claim);
    if (NARROW.matches) (params.has("claim") ? pane : linkOf(wasOpen))?.focus();
    if (NARROW.matches && params.has("claim")) element.scrollIntoView();
    return !claim;
  }

  return { element, refresh, update, keys: { j: () => step(1), k: () => step(-1), ...actions } };
}
