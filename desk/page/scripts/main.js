// Shows the view that the address names, and keeps it fresh.

import { empty, fill, h } from "./dom.js";
import { listenForKeys, showKeys } from "./keys.js";
import { loadLanguages } from "./languages.js";
import { redrawn } from "./redraw.js";
import { ROLES, loadMe, may, showName } from "./reviewer.js";
import { VIEWS } from "./views.js";
import { showBacklog } from "./views/backlog.js";
import { signIn } from "./views/sign-in.js";
import { updateTimes } from "./words.js";

const REFRESH_MS = 4000;
const main = document.getElementById("view");
const outage = document.getElementById("outage");
const bar = document.querySelector(".top nav");
const instead = (title) => ({ element: empty(title, h("a", { href: "#/feed" }, "Go to the feed")) });

let shown = {}; // its place is null while the desk asks for a sign-in

function show(view, place) {
  const isFirst = !shown.element;
  shown = { ...view, place };
  document.body.classList.toggle("signed-out", place === null);
  fill(main, view.element).scrollTop = 0;
  scrollTo(0, 0); // on a phone it is the window that scrolls
  outage.hidden = true;
  main.querySelector("[autofocus]")?.focus();
  if (!isFirst && !main.contains(document.activeElement)) main.focus();
}

function showBar() {
  const rows = VIEWS.filter(({ label, role }) => label && may(role));
  const current = rows.find(({ name }) => name === shown.place?.split("/")[0]);
  const link = (row) =>
    h(
      "a",
      { href: `#/${row.name}`, "aria-current": row === current && "page", "data-key": row.name },
      row.label,
    );
  redrawn(bar, [rows, current], () => rows.map(link));
  document.title = current ? `${current.label} · claimstream` : "claimstream";
  showName();
}

function route() {
  const [, path, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const [place, params] = [path.replace(/\/$/, "") || "feed", new URLSearchParams(search)];
  if (shown.place === null) return;
  if (shown.place === place && shown.update) {
    if (shown.update(params)) refresh();
    return;
  }
  const [name, id] = place.split("/");
  const row = VIEWS.find((each) => each.name === name);
  if (!row) show(instead("There is no such page"), place);
  else if (!may(row.role)) show(instead(`This page needs the role of ${ROLES[row.role]}`), place);
  else show(row.view({ id: new URLSearchParams(`id=${id ?? ""}`).get("id"), params }), place);
  showBar();
  refresh();
}

async function refresh() {
  const view = shown;
  if (view.place === null) return;
  showBacklog(document.getElementById("backlog"));
  updateTimes();
  try {
    await view.refresh?.();
    if (view === shown) outage.hidden = true;
  } catch (error) {
    if (view !== shown || (!outage.hidden && outage.textContent === error.message)) return;
    fill(outage, error.message).hidden = false;
  }
}

/** A role may change while the page is open. If the desk is down, the view's own request says so. */
const learnWho = () =>
  Promise.all([loadMe().then(showBar), loadLanguages()].map((each) => each.catch(() => {})));

async function start() {
  shown = { element: shown.element };
  await learnWho();
  route();
}

async function keepFresh() {
  if (!document.hidden && shown.place !== null) await Promise.all([learnWho(), refresh()]);
  setTimeout(keepFresh, REFRESH_MS);
}

addEventListener("changed", refresh);
addEventListener("identity", start);
addEventListener("unauthorised", ({ detail: realm }) => shown.place !== null && show(signIn(realm), null));
document.getElementById("skip").addEventListener("click", () => main.focus());
document.getElementById("keys").addEventListener("click", showKeys);
listenForKeys(() => shown.keys);
await start();
addEventListener("hashchange", route);
setTimeout(keepFresh, REFRESH_MS);
