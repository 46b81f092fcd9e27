import { get, query } from "../api.js";
import { claimTags } from "../claim-card.js";
import { dotted, empty, h } from "../dom.js";
import { feedHeader } from "../feed-header.js";
import { feedFiltersOf, filtersOf } from "../filters.js";
import { firstSteps } from "../first-steps.js";
import { written } from "../languages.js";
import { redrawn } from "../redraw.js";
import { PARTS, ago, badge, clock, counted, highlighted, isRising } from "../words.js";
import { workbench } from "../workbench.js";

const search = (params) => ({
  ...feedFiltersOf(params),
  order: params.get("order"),
  group: !params.get("narrative"),
});

function row(claim) {
  const { narrative, speaker, author, offset, source } = claim;
  const repeats = narrative?.count > 1 && counted(narrative.count, "post");
  return [
    h(
      ".line",
      badge(claim.verdict, claim.review),
      repeats && (isRising(narrative) ? h("span.tag.hot", `↑ ${repeats}, rising`) : h("span.tag", repeats)),
      claimTags(claim),
      h("span.meta.when", ago(claim.posted_at ?? claim.decided_at)),
    ),
    h("p.said", written(claim), highlighted(claim)),
    dotted(
      speaker ?? author,
      PARTS[claim.part],
      source !== "post" && source,
      offset != null && clock(offset),
    ),
  ];
}

const NONE = { mine: "You have no claims to work on", "awaiting-sign-off": "No ruling awaits sign-off" };

async function nothing(params) {
  if (!(await get("status")).claims) return firstSteps();
  const isSearch = Object.values(filtersOf(params)).some((value) => value?.length);
  if (!isSearch && NONE[params.get("state")])
    return empty(NONE[params.get("state")], h("a", { href: "#/feed" }, "Go to the open claims"));
  const wider = new URLSearchParams(params.get("state") === "any" ? "" : params);
  wider.set("state", "any");
  const words =
    params.get("state") === "any"
      ? "Clear the search"
      : "Look among all claims, with the reviewed and dismissed";
  return empty(
    isSearch || params.get("state") ? "No claim matches" : "All caught up",
    h("a", { href: `#/feed?${wider}` }, words),
  );
}

/** A surge that nobody has checked may rank below the day's refutations, so it is named above the list. */
function rising([narrative], lang) {
  if (!narrative) return null;
  const said = narrative.wording ?? narrative;
  return h(
    "a.rising",
    { href: `#/narratives${query({ order: "rising", lang })}` },
    h("b", "↑ Rising"),
    badge(narrative.verdict, narrative.reviewed),
    h("span.said", written(said), said.text),
    h("span", `${narrative.rate} an hour`),
  );
}

export function feed({ params }) {
  const notice = h("span", { role: "status" });
  const surge = h("div");
  const filters = feedHeader(notice);
  const header = [h("header", h("h1.unseen", "Feed"), filters.element), surge];
  const bench = workbench({ place: "feed", params, header, notice, search, row, nothing });
  let lang = params.get("lang");
  const showSurge = async () =>
    redrawn(surge, [(await get("narratives", { order: "rising", limit: 1, lang })).narratives, lang], rising);
  filters.follow(params);
  return {
    element: bench.element,
    // The counts come last: for a common word they take longer than the list, and would hold it up.
    refresh: () => Promise.all([bench.refresh(), showSurge()]).then(filters.count),
    keys: { ...bench.keys, "/": filters.focus },
    update(next) {
      lang = next.get("lang");
      filters.follow(next);
      return bench.update(next);
    },
  };
}
