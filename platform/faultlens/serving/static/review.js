// The review queue.

import { byId, counted, el } from "./dom.js";
import { Queue } from "./queue.js";
import { changed, sentences } from "./state.js";

function ordered() {
  const decisions = byId("confirm").checked ? ["review", "causal"] : ["review"];
  return decisions.flatMap((decision) =>
    sentences
      .filter((sentence) => sentence.causal?.decision === decision)
      .sort((one, other) => other.causal.probability - one.causal.probability),
  );
}

function finished() {
  const skipped = queue.skipped.size ? `, but for ${counted(queue.skipped.size, "sentence")} skipped` : "";
  return `Nothing is left to review${skipped}.`;
}

export const queue = new Queue(byId("review-question"), ordered, { blind: false, finished });

export function tile() {
  const left = ordered().filter(queue.waits).length;
  return [left.toLocaleString("en"), `sentence${left === 1 ? "" : "s"} to review`];
}

export function show() {
  const all = ordered();
  const value = all.length - all.filter(queue.waits).length;
  queue.show(all.length && el("progress", { max: all.length, value }));
}

byId("confirm").onchange = changed;
