// The words that the page and the findings use in a sense of their own.
import { $, element } from "./elements.js";

export const TERMS = {
  limit: "The most that it may use.",
  real: "What the cluster really has. The limit overcommits it.",
  used: "In use, according to the snapshot.",
  reserved: "Held by budgets beneath it, and not in use.",
  available: "Neither used nor reserved, and free to use now.",
  budget: "The amount that is set aside for a tenant or a namespace, whether or not it is used.",
  promised: "The sum of the budgets that a tenant has given to its members.",
  spare: "What is left of a tenant's limit after all that it has promised.",
  part: "A member's share of its tenant's spare. Members that have no budget divide the spare by weight.",
  unused: "What a tenant's budget holds beyond its usage, without what its child tenants hold.",
  "≥ and ≤": "At least, and at most. The snapshot lacks some namespaces, so the exact figure is unknown.",
};

const IN_MESSAGES = { reserved: /\breserve[ds]\b/, promised: /promised\b/, spare: /\bspare\b/, part: /\ba part of\b/ };

/** A message counts the whole of a budget as reserved, where a table counts only what is not in use. */
const TERMS_OF_MESSAGES = { ...TERMS, reserved: "Set aside by a budget, whether or not it is used." };

function definitionsOf(words, terms = TERMS) {
  return words.map((word) => element("div", {}, element("dt", {}, word), element("dd", {}, terms[word])));
}

/** Explains the terms that a finding's message uses, right beneath it. */
export function termsIn(message) {
  const words = Object.keys(IN_MESSAGES).filter((word) => IN_MESSAGES[word].test(message));
  return words.length > 0 && element("dl", { class: "footnotes" }, definitionsOf(words, TERMS_OF_MESSAGES));
}

$("terms").querySelector("dl").append(...definitionsOf(Object.keys(TERMS)));
