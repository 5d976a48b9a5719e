// Strings only ever become text nodes here, so a report can hold no markup.

export const byId = (id) => document.getElementById(id);

export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const tag = (text, kind = "") => el("small", { className: `tag ${kind}` }, text);

export function marked(sentence) {
  return sentence.pieces.map(({ text, role, entity }) => {
    const inner = entity ? el("b", { title: entity }, text) : text;
    return role ? el("mark", { className: role }, inner) : inner;
  });
}

// Wraps what a user sets off, so that its failure is shown and not just logged.
export function reported(action) {
  return async (...given) => {
    try {
      byId("error").hidden = true;
      await action(...given);
    } catch (error) {
      Object.assign(byId("error"), { textContent: error.message, hidden: false });
    }
  };
}
