// The random audit. The server estimates recall; this draws the sample and counts it.

import { byId, counted, el } from "./dom.js";
import { Queue } from "./queue.js";
import { call } from "./server.js";
import { answers, sentences } from "./state.js";

let lots = [];
let latest = {};
let asked = null;

function ordered() {
  if (lots.length !== sentences.length) {
    lots = sentences.filter((one) => one.causal).sort((a, b) => (a.lot < b.lot ? -1 : 1));
  }
  return lots;
}

const finished = () => "Every sentence has been drawn.";
export const queue = new Queue(byId("audit-question"), ordered, { blind: true, finished });

// Only an unbroken run of the random order is a random sample. A sentence answered elsewhere was
// picked by the model or a person, so it counts only once its turn comes.
function drawn() {
  const end = ordered().findIndex(queue.waits);
  return end < 0 ? lots : lots.slice(0, end);
}

function count(sample, causal, flagged) {
  return sample.filter((s) => answers.get(s.key) === causal && s.flagged === flagged).length;
}

export async function estimate() {
  const sample = drawn();
  const tally = {
    found: count(sample, true, true),
    missed: count(sample, true, false),
    skipped_flagged: count(sample, undefined, true),
    skipped_unflagged: count(sample, undefined, false),
    complete: sample.length === lots.length,
  };
  const request = (asked = call("POST", "page/recall", tally));
  const recall = await request;
  if (request !== asked) return;
  latest = recall;
  byId("recall").replaceChildren(...findings(sample, tally, recall).filter(Boolean));
}

// An interval is rounded outwards, so that 99.6% never reads as certainty.
const percent = (share, round = Math.round) => `${round(+(100 * share).toFixed(6))}%`;
const range = ([low, high]) => `${percent(low, Math.floor)} to ${percent(high, Math.ceil)}`;

export function tile() {
  if (!latest.interval) return ["Audit", "measure what the model misses"];
  return [percent(latest.estimate), `recall in the audit (${range(latest.interval)})`];
}

export const show = () => queue.show();

function findings(sample, tally, { estimate, interval, needed }) {
  const causal = tally.found + tally.missed;
  const skipped = tally.skipped_flagged + tally.skipped_unflagged;
  const sofar = `Drawn: ${sample.length.toLocaleString("en")} of ${counted(lots.length, "sentence")}.`;
  if (!interval) {
    const more = `An estimate needs ${counted(needed, causal ? "more causal sentence" : "causal sentence")}.`;
    return [
      el("h2", {}, "Too little to measure recall"),
      el("p", { className: "sub" }, `${sofar} ${tally.complete ? "None is causal." : more}`),
      !tally.complete && el("progress", { max: causal + needed, value: causal }),
    ];
  }
  const exact = tally.complete && !skipped;
  const bounds = exact ? "exactly" : `${tally.complete ? "from" : "95% interval"} ${range(interval)}`;
  const misses = sample.filter((sentence) => answers.get(sentence.key) && !sentence.flagged);
  return [
    el("h2", {}, `Recall ${percent(estimate)} `, el("small", {}, bounds)),
    el(
      "p",
      { className: "sub" },
      `${sofar} You found ${causal} causal, and the model had flagged ${tally.found} of them.`,
      skipped && ` The range allows for either answer to the ${skipped} skipped.`,
    ),
    misses.length &&
      el(
        "details",
        {},
        el("summary", {}, `${counted(misses.length, "cause")} that the model missed`),
        misses.map((s) => el("p", { className: "quote" }, el("small", {}, s.report.name), " ", s.text)),
      ),
  ];
}
