// Sentences put to a person one at a time, as the review and the audit both do.

import { el, marked, reported, tag } from "./dom.js";
import { answer, answers, changed } from "./state.js";

const ACTIONS = { y: "Yes, causal", n: "No", s: "Skip", u: "Undo" };
const DONE = { y: "Saved as causal", n: "Saved as not causal", s: "Skipped" };

export class Queue {
  skipped = new Set();
  #history = [];
  #last = "";
  #saving = false;

  // `ordered` gives the sentences. A blind queue shows nothing of what the models made of them.
  constructor(place, ordered, { blind, finished }) {
    Object.assign(this, { place, ordered, blind, finished });
  }

  waits = (sentence) => !answers.has(sentence.key) && !this.skipped.has(sentence.key);

  // Keys pressed while one is being saved are dropped: they would answer a sentence not yet seen.
  press(key) {
    if (Object.hasOwn(ACTIONS, key) && !this.#saving) this.#act(key);
  }

  #act = reported(async (key) => {
    this.#saving = true;
    try {
      await (key === "u" ? this.#undo() : this.#decide(key));
    } finally {
      this.#saving = false;
    }
    changed();
  });

  async #decide(key) {
    const sentence = this.ordered().find(this.waits);
    if (!sentence) return;
    if (key === "s") this.skipped.add(sentence.key);
    else await answer(sentence, key === "y");
    this.#history.push(sentence);
    this.#last = `${DONE[key]}: ${sentence.text}`;
  }

  async #undo() {
    const sentence = this.#history.at(-1);
    if (!sentence) return;
    if (!this.skipped.delete(sentence.key)) await answer(sentence, null);
    this.#history.pop();
    this.#last = "Taken back.";
  }

  show(progress) {
    const sentence = this.ordered().find(this.waits);
    const focused = this.place.contains(document.activeElement) && document.activeElement.value;
    const buttons = Object.entries(ACTIONS).map(([key, label]) => {
      const disabled = key === "u" ? !this.#history.length : !sentence;
      const properties = { value: key, disabled, onclick: () => this.press(key) };
      return el("button", properties, el("kbd", {}, key.toUpperCase()), label);
    });
    buttons.at(-1).className = "end";
    const heading = sentence ? "Does this sentence say why something happened?" : this.finished();
    const card = el(
      "div",
      { className: "card question" },
      progress,
      el("h3", {}, heading),
      sentence && this.#question(sentence),
      el("p", { className: "row" }, buttons),
      el("small", { className: "last" }, this.#last),
    );
    this.place.replaceChildren(card);
    buttons.find((button) => button.value === focused)?.focus();
  }

  #question(sentence) {
    const { report, index, page, section, causal } = sentence;
    const around = (near) => near && el("p", { className: "around" }, near.text);
    const where = [`Report: ${report.name}`, page && `page ${page}`, section].filter(Boolean).join(" · ");
    const verdict = causal.reason ?? `${Math.round(100 * causal.probability)}% causal to the model`;
    return [
      el("small", {}, where, " "),
      !this.blind && tag(verdict, causal.decision),
      el(
        "blockquote",
        {},
        around(report.sentences[index - 1]),
        el("p", { className: "asked" }, this.blind ? sentence.text : marked(sentence)),
        around(report.sentences[index + 1]),
      ),
    ];
  }
}
