// Refreshing must not cost a reader their selection or their place.

import { fill } from "./dom.js";

const drawn = new WeakMap();

/**
 * Fills the element with draw(...data) if the data is new or, unless it never `ages`, the minute.
 * Focus returns to the same data-key.
 */
export function redrawn(element, data, draw, { ages = true } = {}) {
  const next = { data: JSON.stringify(data), minute: ages && Math.floor(Date.now() / 60e3) };
  const last = drawn.get(element);
  const isInUse =
    element.contains(document.activeElement) ||
    !getSelection().isCollapsed ||
    element.querySelector("details[open]");
  if (last?.data === next.data && (last.minute === next.minute || isInUse)) return;
  drawn.set(element, next);
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, draw(...data));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}
