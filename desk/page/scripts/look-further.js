// Asks outside services for evidence on an unverified claim.

import { send } from "./api.js";
import { claimPath } from "./claims.js";
import { dotted, h, hostOf, outsideLink } from "./dom.js";
import { dialog } from "./forms.js";
import { me } from "./reviewer.js";
import { counted } from "./words.js";

const SERVICES = { google: "Google Fact Check", wikipedia: "Wikipedia", searxng: "the desk's web search" };

export const mayLookFurther = ({ verdict, review }) =>
  me.look_further?.length > 0 && verdict === "unverified" && !review;

const lead = ({ url, title }) => h("li", dotted(outsideLink(url, title) ?? title, hostOf(url)));

export async function lookFurther(claim) {
  if (!mayLookFurther(claim)) return;
  const services = new Intl.ListFormat("en").format(me.look_further.map((name) => SERVICES[name] ?? name));
  const submit = () => send("POST", claimPath(claim, "/look-further"));
  const found = await dialog(
    { title: "Look further?", action: "Search", submit },
    h("p", `The claim's words are sent to ${services}. What is found joins the evidence.`),
  );
  if (!found) return;
  await dialog(
    {
      title: `The claim is ${found.claim.verdict === claim.verdict ? "still" : "now"} ${found.claim.verdict}`,
      action: "Close",
    },
    h("p", `${counted(found.kept.length, "source")} kept as evidence.`),
    found.passed_over.length > 0 && [h("p", "To read yourself:"), h("ul", found.passed_over.map(lead))],
    found.failures.map((failure) => h("p.problem", failure)),
    h("p.meta", `${counted(found.left_today, "more claim")} can be looked into today.`),
  );
  return found.claim;
}
