// A subscription, new or edited, with a preview of what its rule would have sent.

import { reload, send } from "./api.js";
import { fill, h, problem, toast } from "./dom.js";
import { CHECKED_CHOICES } from "./filters.js";
import {
  commaSeparated,
  dialog,
  differences,
  field,
  form,
  group,
  input,
  option,
  options,
  showSecret,
} from "./forms.js";
import { isMultilingual, languageBoxes, written } from "./languages.js";
import { LABELS, STANCES, badge, capital, counted, highlighted } from "./words.js";

const PREVIEWED = 50;
const LISTS = ["keywords", "topics", "speakers", "sources"];
const BLANK = { rule: { verdicts: LABELS.slice(0, 2), stances: [], languages: [] } };

const amount = (data, name, scale = 1) => (data.get(name) ? Number(data.get(name)) / scale : null);

function ruleOf(data) {
  if (!data.has("verdicts")) throw new Error("Choose at least one verdict.");
  return {
    verdicts: data.getAll("verdicts"),
    stances: data.getAll("stances"),
    languages: data.getAll("languages"),
    already_checked: JSON.parse(data.get("already_checked") || "null"),
    min_confidence: amount(data, "confidence", 100),
    surge: amount(data, "surge"),
    ...Object.fromEntries(LISTS.map((name) => [name, commaSeparated(data.get(name))])),
  };
}

const termsOf = (data) => ({
  name: data.get("name"),
  target: data.get("target").trim(),
  rule: ruleOf(data),
  digest_minutes: amount(data, "digest"),
  max_per_hour: amount(data, "cap"),
});

function previewed({ alerts, is_complete }) {
  const row = ({ verdict, spread }) =>
    h(
      "li",
      h(
        ".line",
        badge(verdict.verdict, verdict.review),
        spread?.count > 1 && h("span.tag", counted(spread.count, "post")),
      ),
      h(
        "p",
        written(verdict),
        h(
          "a.said",
          { href: `#/claims/${encodeURIComponent(verdict.id)}`, target: "_blank", ...written(verdict) },
          highlighted(verdict),
        ),
      ),
    );
  return [
    h(
      "h3",
      `In the last 24 hours this rule would have sent ${is_complete ? "" : "at least "}${counted(alerts.length, "alert")}.`,
    ),
    h(
      "ol.sources",
      alerts
        .filter((alert) => alert.verdict)
        .slice(0, PREVIEWED)
        .map(row),
    ),
    alerts.length > PREVIEWED && h("p.meta", `These are the first ${PREVIEWED}.`),
  ];
}

const showSigningSecret = (secret) =>
  showSecret("Keep this signing secret", "Your receiver checks each webhook's signature with it.", secret);

function fieldsFor({ id, name, rule, digest_minutes, max_per_hour }) {
  const words = (each) => input(each, { value: rule[each]?.join(", "), dir: "auto" });
  const figure = (each, value, min, max, step) => input(each, { type: "number", value, min, max, step });
  const box = (each, value, label) => option("checkbox", each, value, label, rule[each].includes(value));
  const confidence = rule.min_confidence && Number((100 * rule.min_confidence).toFixed(4));
  return [
    h(
      ".fields",
      field("Name", input("name", { value: name, required: true, maxlength: 80 })),
      field(
        "Send to",
        input("target", { required: !id, spellcheck: "false" }),
        id
          ? "Leave it empty to keep the address"
          : "A webhook's https:// address, or an Apprise URL such as slack://…",
      ),
    ),
    group(
      "Verdicts",
      LABELS.map((label) => box("verdicts", label, capital(label))),
    ),
    group(
      "The post",
      Object.entries(STANCES).map(([stance, label]) => box("stances", stance, label)),
      h("span.meta", "With none ticked, a false or surging claim must be asserted."),
    ),
    (isMultilingual() || rule.languages.length > 0) &&
      languageBoxes("Languages", "languages", rule.languages),
    h(
      ".fields",
      field("Keywords", words("keywords"), "With commas between; vaccin* takes any ending"),
      field("Topics", words("topics"), "Matched by meaning: public health, elections"),
      field("Speakers or authors", words("speakers")),
      field("Sources", words("sources"), "bluesky, mastodon, x, transcript"),
      field(
        "Fact-checks",
        h("select", { name: "already_checked" }, options(CHECKED_CHOICES, String(rule.already_checked))),
      ),
      field("Least confidence, in %", figure("confidence", confidence, 0, 100, "any")),
      field(
        "Surge, in posts an hour",
        figure("surge", rule.surge, 2),
        "Tick Unverified for what nobody has checked",
      ),
      field(
        "Digest, in minutes",
        figure("digest", digest_minutes, 0, 10080, "any"),
        "Gathers alerts into one message",
      ),
      field("Most messages an hour", figure("cap", max_per_hour, 1, 3600)),
    ),
  ];
}

/** A button for the form, and the place where its answer goes. */
function previewing(ruleIn) {
  const place = h(".stack", { "aria-live": "polite" });
  async function onclick({ target }) {
    fill(place, h("p.soft", "Looking…"));
    try {
      fill(
        place,
        previewed(await send("POST", "subscriptions/preview", { rule: ruleIn(new FormData(target.form)) })),
      );
    } catch (error) {
      fill(place, problem(error));
    }
    place.firstChild.scrollIntoView({ block: "center" });
  }
  return [h("button", { type: "button", onclick }, "Preview"), place];
}

export function subscriptionForm() {
  async function submit(data) {
    const { secret } = await send("POST", "subscriptions", termsOf(data));
    fields.reset();
    fill(preview);
    reload();
    if (secret) showSigningSecret(secret);
    else toast("Subscribed. Send a test to be sure that it arrives.");
  }
  const [previewButton, preview] = previewing(ruleOf);
  const buttons = h(".line", h("button.primary", "Subscribe"), previewButton);
  const fields = form(submit, h("h2", "New subscription"), fieldsFor(BLANK), buttons);
  return h("section.card.stack", fields, preview);
}

/** Sends only what was changed, so that neither a colleague's edit nor what the form cannot show is lost. */
export async function editSubscription(subscription) {
  const changedRule = (data) => differences(before.rule, ruleOf(data));
  const submit = (data) =>
    send("PATCH", `subscriptions/${encodeURIComponent(subscription.id)}`, {
      ...differences(before, termsOf(data)),
      rule: changedRule(data),
    });
  const [previewButton, preview] = previewing((data) => ({ ...subscription.rule, ...changedRule(data) }));
  const title = "Edit the subscription";
  const closed = dialog(
    { title, action: "Save", submit },
    fieldsFor(subscription),
    h("p", previewButton),
    preview,
  );
  const before = termsOf(new FormData(previewButton.form));
  const edited = await closed;
  if (edited?.secret) showSigningSecret(edited.secret);
  else if (edited) toast("Saved. It keeps its secret, and corrections still follow.");
}
