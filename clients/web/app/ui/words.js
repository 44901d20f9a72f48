// Puts the catalogue's messages into words. The server compiles each `.ftl` file to this form.

/**
 * @typedef {string | (string | Variable)[]} Pattern
 * @typedef {[name: string, choices?: Choices]} Variable
 * @typedef {{ [key: string]: Pattern }} Choices By value or plural category; `*` is the default.
 * @typedef {string | number | boolean} Value
 */

/** @import { Description } from "./render.js" */

/** @type {Record<string, Pattern>} */
let messages = {};
let tag = "en";
let plurals = new Intl.PluralRules(tag);

/** The language that the page is in, such as `pt-BR`. */
export const language = () => tag;

/** @type {(language: string, catalogue: Record<string, Pattern>) => void} */
export function useCatalogue(language, catalogue) {
  [tag, messages, plurals] = [language, catalogue, new Intl.PluralRules(language)];
}

/** @type {(id: string, values?: Record<string, Value>) => string} */
export const t = (id, values) => rich(id, values).join("");

/**
 * A message whose values may be elements, such as a name in bold.
 * @type {(id: string, values?: Record<string, Value | Description>) => (string | Description)[]}
 */
export function rich(id, values = {}) {
  /** @type {(pattern?: Pattern) => (string | Description)[]} */
  function fill(pattern) {
    if (pattern === undefined) throw new Error(`There is no message ${id}.`);
    return [pattern].flat().flatMap((part) => {
      if (typeof part === "string") return part;
      const [name, choices] = part;
      const value = values[name];
      if (value === undefined) throw new Error(`The message ${id} needs $${name}.`);
      if (!choices) return typeof value === "object" ? value : String(value);
      const keys = [String(value), typeof value === "number" ? plurals.select(value) : "*"];
      return fill(choices[keys.find((key) => Object.hasOwn(choices, key)) ?? "*"]);
    });
  }
  return fill(messages[id]);
}

/**
 * Keeps a right-to-left name from reordering the sentence around it, in a title or label too.
 * @param {string} name
 */
export const isolated = (name) => `\u2068${name}\u2069`;

/**
 * Whole sentences, one after the other. Those that do not apply are left out.
 * @param {(string | false | undefined)[]} all
 */
export const sentences = (...all) => all.filter(Boolean).join(" ");

/**
 * Short facts side by side, such as `Classic · rated`.
 * @param {(string | false | undefined)[]} all
 */
export const facts = (...all) => all.filter(Boolean).join(" · ");
