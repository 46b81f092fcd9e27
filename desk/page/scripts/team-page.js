// The frame that the pages about people share.

import { h, page } from "./dom.js";
import { may } from "./reviewer.js";

const TABS = [
  ["account", "Your account"],
  ["people", "People", "admin"],
  ["audit", "Audit log", "editor"],
];

export function teamPage(name, purpose, ...content) {
  const tabs = TABS.filter(([, , role]) => may(role));
  const tab = ([each, label]) =>
    h("a.button.chip", { href: `#/${each}`, "aria-current": each === name && "page" }, label);
  const [, title] = TABS.find(([each]) => each === name);
  return page(
    title,
    purpose,
    tabs.length > 1 && h("nav.line.chips", { "aria-label": "The team" }, tabs.map(tab)),
    content,
  );
}
