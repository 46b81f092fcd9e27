import { send } from "../api.js";
import { claimCard } from "../claim-card.js";
import { fill, h, page } from "../dom.js";
import { field, form, input } from "../forms.js";

const SLOW_MS = 1500;

export function check({ params }) {
  const result = h("div", { "aria-live": "polite" });

  async function submit(data) {
    fill(result, h("p.soft", "Checking…"));
    const slow = setTimeout(
      () => fill(result, h("p.soft", "Checking… The first check loads the models.")),
      SLOW_MS,
    );
    try {
      const given = [...data].filter(([, value]) => value.trim());
      fill(result, claimCard(await send("POST", "check", Object.fromEntries(given))));
    } catch (error) {
      fill(result);
      throw error;
    } finally {
      clearTimeout(slow);
    }
  }

  const text = h(
    "textarea.said.why",
    { name: "text", rows: 3, required: true, autofocus: true, dir: "auto" },
    params.get("text"),
  );
  const context = h(
    ".fields",
    field("When it was said", input("date", { type: "date" }), "Places “last year”"),
    field("Where", input("place", { maxlength: 200 }), "Places “this country”"),
    field("By whom", input("speaker", { maxlength: 200 })),
  );
  const fields = form(
    submit,
    field("Claim", text),
    h("details", h("summary", "Add a date, a place or a speaker"), context),
    h("p", h("button.primary", "Check")),
  );
  const purpose =
    "Goes past every filter, straight to your evidence. Nothing is stored, and no alert is sent.";
  return { element: page("Check a claim", purpose, h(".card", fields), result) };
}
