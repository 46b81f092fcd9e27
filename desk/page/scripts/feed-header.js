// The feed's search box and filters. They only change the address, and follow it.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { CHECKED_CHOICES, PERIODS, STANCE_CHOICES, feedFiltersOf } from "./filters.js";
import { field, input, options } from "./forms.js";
import { languageName } from "./languages.js";
import { redrawn } from "./redraw.js";
import { may, me, reviewer } from "./reviewer.js";
import { LABELS, capital, number } from "./words.js";

const TYPING_MS = 250;
const MOST_WAITING = 9;
const STATES = [
  ["", "Open"],
  ["mine", "Mine"],
  ["taken", "Taken"],
  ["awaiting-sign-off", "Awaiting sign-off"],
  ["reviewed", "Reviewed"],
  ["dismissed", "Dismissed"],
  ["any", "Everything"],
];
const ORDERS = [
  ["", "by attention"],
  ["newest", "newest first"],
];
// Filters whose choices are fixed, and those whose choices come from the stored claims
const FIXED = {
  hours: ["Flagged in", PERIODS],
  stance: ["The post", STANCE_CHOICES],
  already_checked: ["Fact-checks", CHECKED_CHOICES],
};
const FACETS = {
  source: "Source",
  method: "Method",
  speaker: "Speaker",
  lang: "Language",
  assignee: "Taken by",
};

const inWords = (name, value) => (name === "lang" ? languageName(value) : value);

/** Work that waits for this person, which the open list would not bring to their notice. */
async function waiting() {
  async function rows(state, words, assignee) {
    const { claims, next_offset } = await get("claims", {
      state,
      assignee,
      group: true,
      limit: MOST_WAITING,
    });
    return claims.length > 0 && [state, `${claims.length}${next_offset ? "+" : ""} ${words}`];
  }
  const found = await Promise.all([
    reviewer() && rows("mine", "yours", reviewer()),
    me.sign_off && may("editor") && rows("awaiting-sign-off", "to sign off"),
  ]);
  return found.filter(Boolean);
}

export function feedHeader(notice) {
  let params, timer;
  let searched = ""; // the words that the address has, or is about to have
  let isTyping = false;
  let counts = 0;

  function go(change, { replace } = {}) {
    const next = new URLSearchParams(params);
    change(next);
    next.delete("claim");
    isTyping = false;
    location[replace ? "replace" : "assign"](`#/feed?${next}`);
  }

  const set = (name, value, how) => go((next) => (value ? next.set(name, value) : next.delete(name)), how);
  const choice = (name, choices, label) =>
    h(
      label ? "select.plain" : "select",
      { name, "aria-label": label, onchange: (event) => set(name, event.target.value) },
      options(choices),
    );

  /** A search is one step of the history, however many pauses it was typed with. */
  function search() {
    clearTimeout(timer);
    if (!box.isConnected || box.value === searched) return;
    set("q", (searched = box.value), { replace: isTyping });
    isTyping = true;
  }

  function oninput() {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_MS);
  }

  function onsubmit(event) {
    event.preventDefault();
    search();
    isTyping = false;
    if (matchMedia("(hover: none)").matches) box.blur(); // puts a phone's keyboard away
  }

  function toggleMore() {
    more.hidden = !more.hidden;
    moreButton.ariaExpanded = String(!more.hidden);
    if (!more.hidden) fillFacets();
  }

  async function fillFacets() {
    const found = await get("counts", { by: Object.keys(FACETS), limit: 50 }).catch(() => ({}));
    for (const name of Object.keys(FACETS)) {
      const values = new Set([...Object.keys(found[name] ?? {}), params.get(name)].filter(Boolean));
      fill(
        element.elements[name],
        options(
          [["", "Any"], ...[...values].map((value) => [value, inWords(name, value)])],
          params.get(name),
        ),
      );
    }
  }

  const chip = (label) => {
    const onclick = () =>
      go((next) =>
        next.has("verdict", label) ? next.delete("verdict", label) : next.append("verdict", label),
      );
    return h(
      `button.chip.${label}`,
      { type: "button", onclick, title: "Stored claims that match, with repeats" },
      capital(label),
      h("span"),
    );
  };

  const box = input("q", {
    type: "search",
    maxlength: 500,
    placeholder: "Search claims and people",
    "aria-label": "Search",
    dir: "auto",
    oninput,
  });
  const chips = LABELS.map(chip);
  const moreButton = h(
    "button",
    { type: "button", "aria-expanded": "false", onclick: toggleMore },
    "Filters",
  );
  const more = h(
    ".fields",
    { hidden: true },
    Object.entries(FIXED).map(([name, [label, choices]]) => field(label, choice(name, choices))),
    Object.entries(FACETS).map(([name, label]) => field(label, choice(name, [["", "Any"]]))),
  );
  const active = h(".line.chips");
  const states = STATES.filter(([state]) => me.sign_off || state !== "awaiting-sign-off");
  const queues = h("span.line");
  const exportLink = h("a", "Export");
  const element = h(
    "form",
    { role: "search", onsubmit },
    h(".searching", box, moreButton),
    more,
    h(".line.chips", { role: "group", "aria-label": "Verdicts" }, chips),
    active,
    h(
      ".line.apart.meta",
      h(".line", choice("state", states, "Which claims"), choice("order", ORDERS, "Order"), queues),
      h(".line", notice, exportLink),
    ),
  );

  function activeChip(name) {
    const value = params.get(name);
    const known = name === "narrative" ? "One narrative" : new Map(FIXED[name]?.[1]).get(value);
    const words = known ?? `${FACETS[name] ?? capital(name)}: ${inWords(name, value).slice(0, 40)}`;
    return h(
      "button.chip",
      { type: "button", "aria-label": `Remove the filter ${words}`, onclick: () => set(name, "") },
      h("span.words", words),
      h("span", "×"),
    );
  }

  function follow(next) {
    params = next;
    if ((params.get("q") ?? "") !== searched) {
      clearTimeout(timer);
      box.value = searched = params.get("q") ?? "";
      isTyping = false;
    }
    for (const select of element.querySelectorAll("select")) select.value = params.get(select.name) ?? "";
    chips.forEach((each, index) => (each.ariaPressed = String(params.has("verdict", LABELS[index]))));
    const shown = [...Object.keys({ ...FIXED, ...FACETS }), "author", "recording", "narrative"].filter(
      (name) => params.get(name),
    );
    fill(active, shown.map(activeChip)).hidden = !shown.length;
    exportLink.href = `#/export?${new URLSearchParams([...params].filter(([name]) => !["claim", "state", "order"].includes(name)))}`;
  }

  async function count() {
    const [asked, state] = [++counts, params.get("state")];
    const { verdict } = await get("counts", { ...feedFiltersOf(params), verdict: null, state }).catch(
      (error) => {
        if (![414, 422].includes(error.status)) throw error;
        return { verdict: {} }; // the list says what is wrong with the address
      },
    );
    if (asked === counts)
      chips.forEach((each, index) => fill(each.lastChild, number(verdict[LABELS[index]] ?? 0)));
    const link = ([each, words]) => h("a.tag.hot", { href: `#/feed?state=${each}` }, words);
    redrawn(queues, [await waiting()], (found) => found.map(link));
  }

  return { element, follow, count, focus: () => box.select() };
}
