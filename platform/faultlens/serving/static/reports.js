// The highlighted reports. Any sentence can be answered here, so a missed cause can be marked.

import { byId, counted, el, marked, reported, tag } from "./dom.js";
import { answer, answers, changed, reports } from "./state.js";

const list = byId("report-list");
const buttons = [];

export function showReports() {
  const before = list.children.length;
  const added = [...reports.values()].slice(before);
  list.append(...added.map((report, at) => reportView(report, at === 0)));
  if (before) list.children[before]?.scrollIntoView({ block: "center" });
  buttons.forEach(press);
}

function reportView(report, open) {
  const tags = ["causal", "review"].map((decision) => {
    const n = report.sentences.filter((one) => one.causal?.decision === decision).length;
    return n && tag(`${n} ${decision}`, decision);
  });
  const opening = report.sentences.slice(0, 3).map((sentence) => sentence.text);
  const summary = el(
    "summary",
    {},
    report.name,
    tags,
    report.warnings.length && tag(counted(report.warnings.length, "warning"), "review"),
    el("small", {}, ` ${opening.join(" ").slice(0, 200)}`),
  );
  const view = el("details", { className: "report", open }, summary);
  // Hundreds of reports are laid out only as they are opened.
  const fill = () => {
    for (const text of report.warnings) view.append(el("p", { className: "notice" }, text));
    for (const sentence of report.sentences) view.append(sentenceView(sentence));
  };
  view.addEventListener("toggle", fill, { once: true });
  return view;
}

function sentenceView(sentence) {
  const { causal, report, index, page } = sentence;
  const turned = page && page !== report.sentences[index - 1]?.page;
  const doubt = causal?.decision === "review" && tag(["review", causal.reason].filter(Boolean).join(": "), "review");
  return el(
    "div",
    { className: sentence.flagged ? "sentence flagged" : "sentence" },
    el("p", {}, turned && [tag(`page ${page}`), " "], marked(sentence), " ", doubt),
    el("span", { className: "marks" }, markButton(sentence, true), markButton(sentence, false)),
    sentence.causes.map(recordView),
  );
}

function recordView({ standing, cause, effect }) {
  const part = (text) => text ?? el("span", { className: "none" }, "not identified");
  return el(
    "dl",
    { className: "record" },
    el("dt", {}, "Cause"),
    el("dd", {}, part(cause), " ", standing !== "stated" && tag(standing)),
    el("dt", {}, "Effect"),
    el("dd", {}, part(effect)),
  );
}

function markButton(sentence, causal) {
  const onclick = reported(async () => {
    await answer(sentence, answers.get(sentence.key) === causal ? null : causal);
    changed();
  });
  const title = "Save this as your answer. Press again to take it back.";
  const button = el("button", { onclick, title }, causal ? "Causal" : "Not");
  buttons.push({ button, sentence, causal });
  press(buttons.at(-1));
  return button;
}

function press({ button, sentence, causal }) {
  button.setAttribute("aria-pressed", answers.get(sentence.key) === causal);
}

byId("only-flagged").onchange = ({ target }) => list.classList.toggle("only-flagged", target.checked);
byId("export").onclick = () => {
  const tasks = [...reports.values()].flatMap((report) => report.tasks);
  const href = URL.createObjectURL(new Blob([JSON.stringify(tasks)], { type: "application/json" }));
  el("a", { href, download: "predictions.ls.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
};
