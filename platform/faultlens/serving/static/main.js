// Which view shows, and where the keys go.

import * as audit from "./audit.js";
import { byId, reported } from "./dom.js";
import "./intake.js";
import { showReports } from "./reports.js";
import * as review from "./review.js";
import { call } from "./server.js";
import { reports, sentences } from "./state.js";

const reading = {
  show: showReports,
  tile: () => [reports.size.toLocaleString("en"), reports.size === 1 ? "report" : "reports"],
};

// Without a classifier there is nothing to review or to audit.
const views = () => (sentences[0]?.causal ? { reports: reading, review, audit } : { reports: reading });
const current = () => views()[location.hash.slice(1)] ?? reading;

function showTabs() {
  byId("tabs").hidden = !reports.size;
  for (const tab of byId("tabs").children) {
    const name = tab.hash.slice(1);
    const view = views()[name];
    tab.hidden = !view;
    tab.setAttribute("aria-current", view === current());
    byId(`${name}-view`).hidden = !reports.size || view !== current();
    view?.tile().forEach((text, at) => (tab.children[at].textContent = text));
  }
}

function show() {
  showTabs();
  current().show();
}

async function refresh() {
  show();
  if (!views().audit) return;
  await audit.estimate();
  showTabs();
}

addEventListener("changed", reported(refresh));
addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, input:not([type=checkbox])");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const view = Object.keys(views())[Number(event.key) - 1];
  if (view) location.hash = view;
  else current().queue?.press(event.key.toLowerCase());
});

reported(async () => {
  const models = Object.values(await call("GET", "v1/models")).filter(Boolean);
  byId("models").textContent = `faultlens, with ${models.join(" and ")}.`;
  byId("work").hidden = false;
  byId("text").focus();
})();
