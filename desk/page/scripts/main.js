// Shows the view that the address names, and keeps it fresh.
//
// A view is a function of {id, params}. It gives {element}, and may add refresh(), which is called now and
// every few seconds, update(params), for a new query in the same view, and keys, its shortcuts.

import { TOKEN } from "./api.js";
import { empty, fill, h } from "./dom.js";
import { listenForKeys, showKeys } from "./keys.js";
import { askForName, showName } from "./reviewer.js";
import { alerts } from "./views/alerts.js";
import { backlog, showBacklog } from "./views/backlog.js";
import { check } from "./views/check.js";
import { claim } from "./views/claim.js";
import { exporting } from "./views/export.js";
import { feed } from "./views/feed.js";
import { narratives } from "./views/narratives.js";
import { receipts } from "./views/receipts.js";
import { signIn } from "./views/sign-in.js";
import { transcripts } from "./views/transcripts.js";

const REFRESH_MS = 4000;
const VIEWS = new Map(
  Object.entries({
    feed,
    claims: claim,
    narratives,
    transcripts,
    check,
    receipts,
    alerts,
    backlog,
    export: exporting,
  }),
);
const main = document.getElementById("view");
const outage = document.getElementById("outage");
const notFound = () => ({
  element: empty("There is no such page", h("a", { href: "#/feed" }, "Go to the feed")),
});

let shown = {};

function show(view, place) {
  const isFirst = !shown.element;
  shown = { ...view, place };
  fill(main, view.element).scrollTop = 0;
  outage.hidden = true;
  main.querySelector("[autofocus]")?.focus();
  if (!isFirst && !main.contains(document.activeElement)) main.focus();
}

function route() {
  const [, place, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const params = new URLSearchParams(search);
  if (shown.place === place && shown.update) {
    if (shown.update(params)) refresh();
    return;
  }
  const [name, id] = (place || "feed").split("/");
  show((VIEWS.get(name) ?? notFound)({ id: new URLSearchParams(`id=${id ?? ""}`).get("id"), params }), place);
  document.title = "claimstream";
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · claimstream`;
  }
  refresh();
}

async function refresh() {
  const view = shown;
  if (view.place !== null) showBacklog(document.getElementById("backlog"));
  try {
    await view.refresh?.();
    if (view === shown) outage.hidden = true;
  } catch (error) {
    if (view !== shown || (!outage.hidden && outage.textContent === error.message)) return;
    fill(outage, error.message).hidden = false;
  }
}

async function keepFresh() {
  if (!document.hidden) await refresh();
  setTimeout(keepFresh, REFRESH_MS);
}

addEventListener("hashchange", route);
addEventListener("changed", refresh);
addEventListener("unauthorised", () => {
  localStorage.removeItem(TOKEN);
  if (shown.place !== null) show(signIn(route), null);
});
document.getElementById("skip").addEventListener("click", () => main.focus());
document.getElementById("keys").addEventListener("click", showKeys);
document.getElementById("reviewer").addEventListener("click", askForName);
listenForKeys(() => shown.keys);
showName();
route();
setTimeout(keepFresh, REFRESH_MS);
