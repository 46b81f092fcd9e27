// Every view, by the first part of its address. One with a `label` is in the bar, in this order, for those
// who have its `role`.
//
// A view is a function of {id, params}. It gives {element}, and may add refresh(), which is called now and
// every few seconds, update(params), for a new query in the same view, and keys, its shortcuts.

import { account } from "./views/account.js";
import { adding } from "./views/add.js";
import { alerts } from "./views/alerts.js";
import { audit } from "./views/audit.js";
import { backlog } from "./views/backlog.js";
import { check } from "./views/check.js";
import { claim } from "./views/claim.js";
import { evidence } from "./views/evidence.js";
import { exporting } from "./views/export.js";
import { feed } from "./views/feed.js";
import { narratives } from "./views/narratives.js";
import { people } from "./views/people.js";
import { receipts } from "./views/receipts.js";
import { transcripts } from "./views/transcripts.js";
import { watches } from "./views/watches.js";

export const VIEWS = [
  { name: "feed", view: feed, label: "Feed" },
  { name: "narratives", view: narratives, label: "Narratives" },
  { name: "transcripts", view: transcripts, label: "Transcripts" },
  { name: "add", view: adding, label: "Add" },
  { name: "watches", view: watches, label: "Watches" },
  { name: "evidence", view: evidence, label: "Evidence" },
  { name: "check", view: check, label: "Check a claim" },
  { name: "receipts", view: receipts, label: "Why not flagged?" },
  { name: "alerts", view: alerts, label: "Alerts" },
  { name: "export", view: exporting, label: "Export" },
  { name: "claims", view: claim },
  { name: "backlog", view: backlog },
  { name: "account", view: account },
  { name: "people", view: people, role: "admin" },
  { name: "audit", view: audit, role: "editor" },
];
