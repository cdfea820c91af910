import { fill, h, newId } from "../core/dom.js";
import { announceEdit, field, input, verbatim } from "./fields.js";
import { chip } from "./parts.js";

/**
 * A field for a list of values, shown as chips. Enter or a comma ends one, and one that is still
 * being typed counts too. A suggested value may be typed by its label.
 * @param {object} list
 * @param {string} list.label
 * @param {string} list.name
 * @param {string} list.hint
 * @param {string[]} list.initial
 * @param {(value: string) => string} [list.labelOf]
 */
export function chipInput({ label, name, hint, initial, labelOf = String }) {
  const values = new Set(initial);
  /** @type {Map<string, string>} By label or value, in lower case. */
  const labelled = new Map();
  const chips = h("span", "contents");
  const suggestions = h("datalist", { id: newId() });
  const box = input(name, { ...verbatim, list: suggestions.id, oninput, onkeydown });

  function read() {
    const typed = box.value.split(",").flatMap((text) => text.trim() || []);
    return [
      ...new Set([...values, ...typed.map((text) => labelled.get(text.toLowerCase()) ?? text)]),
    ];
  }

  /** @param {string} value */
  function remove(value) {
    if (values.delete(value)) announceEdit(box);
    show();
    box.focus();
  }

  function show() {
    const chipOf = (/** @type {string} */ value) =>
      chip(labelOf(value), `Remove ${labelOf(value)}`, () => remove(value));
    fill(chips, [...values].map(chipOf));
  }

  function accept() {
    for (const value of read()) values.add(value);
    box.value = "";
    show();
  }

  function oninput() {
    if (box.value.includes(",")) accept();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Enter" && box.value && !event.isComposing) {
      event.preventDefault();
      accept();
    } else if (event.key === "Backspace" && !box.value) {
      remove([...values].at(-1) ?? "");
    }
  }

  /** @param {string[]} known */
  function suggest(known) {
    for (const value of known) {
      const spellings = labelOf(value) === value ? [] : [labelOf(value), value];
      for (const spelling of spellings) labelled.set(spelling.toLowerCase(), value);
      suggestions.append(h("option", { value: labelOf(value) }));
    }
  }

  show();
  const frame = h("div", "compound wraps", chips, box, suggestions);
  return { element: field(label, box, { frame, hint }), read, suggest };
}
