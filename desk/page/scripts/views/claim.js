import { actionsOn } from "../actions.js";
import { get, reload } from "../api.js";
import { showClaim } from "../claim-card.js";
import { empty, fill, h } from "../dom.js";

export function claim({ id }) {
  let shown;
  const card = h("div");
  const actions = actionsOn(
    () => shown,
    (changed) => {
      showClaim(card, (shown = changed), actions);
      reload();
    },
  );

  async function refresh() {
    try {
      shown = await get(`claims/${encodeURIComponent(id || "none")}`);
      showClaim(card, shown, actions);
    } catch (error) {
      if (error.status !== 404) throw error;
      shown = undefined;
      if (card.querySelector(".empty")) return;
      fill(
        card,
        empty("Not found", h("p.soft", error.message), h("a", { href: "#/feed" }, "Go to the feed")),
      );
    }
  }

  return { element: h(".page", h("h1.unseen", "A claim"), card), refresh, keys: actions };
}
