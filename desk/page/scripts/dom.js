// Builds elements. Strings only ever become text nodes, so nothing in a post can become markup.

import { directionOf, isRightToLeft, withHandlesIsolated, withRunsIsolated } from "./bidi.js";

// Marks that would reorder the words around them, and controls.
const UNSAFE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const nodes = (children) =>
  children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : String(child).replace(UNSAFE, "")));

// These hold nothing but somebody else's words, or can hold no element.
const LEFT_WHOLE = "bdi, mark, option, textarea, [dir], .said, .marked";

/** Right-to-left words in a string of ours cannot reorder the rest of it. */
function contentOf(element, children) {
  const content = nodes(children);
  const isolate = element.matches(".said[dir=rtl]")
    ? withHandlesIsolated
    : !element.matches(LEFT_WHOLE) && withRunsIsolated;
  return isolate ? content.flatMap((child) => (child instanceof Node ? child : isolate(child))) : content;
}

/** h("a.row.hot", {href, onclick}, ...children). The attributes may be left out; empty children are. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...contentOf(element, children));
  if (!element.dir && element.matches("bdi, .said")) element.dir = directionOf(element.textContent);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...contentOf(element, children));
  return element;
}

const webAddress = (address) =>
  /^https?:\/\//i.test(address ?? "") && URL.canParse(address) && new URL(address);

/** Where a link really leads, whatever its title and publisher say. */
export const hostOf = (address) => webAddress(address).hostname?.replace(/^www\./, "");

/** Only an http or https address is live. */
export function outsideLink(address, text) {
  const url = webAddress(address);
  if (!url) return null;
  return h("a", { href: url.href, target: "_blank", rel: "noopener noreferrer" }, text || url.hostname);
}

export const dotted = (...parts) =>
  h(
    "span.meta.dotted",
    nodes(parts).map((part) =>
      h("span", typeof part === "string" && isRightToLeft(part) ? h("bdi", part) : part),
    ),
  );

export function table(columns, rows) {
  const head = h(
    "tr",
    columns.map((name) => h("th", { scope: "col" }, name)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      cells.map((cell) => h("td", cell)),
    ),
  );
  return h(".scrolls", h("table", h("thead", head), h("tbody", body)));
}

export const page = (title, purpose, ...content) =>
  h(".page", h("header", h("h1", title), h("p.soft", purpose)), content);

export const empty = (title, ...advice) => h(".empty", h("h2", title), advice);

export const problem = (error) => h("p.problem", { role: "alert" }, error.message);

let toastTimer;

export function toast(message, button) {
  const element = fill(document.getElementById("toast"), message, button);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), button ? 12000 : 6000);
}
