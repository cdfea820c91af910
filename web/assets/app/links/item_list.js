/** @import { Part } from "./fold.js" */
import { h } from "../core/dom.js";
import { announceEdit } from "../ui/fields.js";
import { button, iconButton } from "../ui/parts.js";

/**
 * A field of the link that is a list of objects, with a card for each. Inside a card a control is
 * named as in one object; `read` renames it as the API's errors do, such as `rules[2].url`.
 * @template Item
 * @param {object} list
 * @param {string} list.name
 * @param {string} list.noun
 * @param {Item[]} list.initial
 * @param {(item: Partial<Item>) => Part} list.edit
 * @param {() => Partial<Item>[]} list.fresh What "Add" adds.
 * @param {boolean} [list.ordered]
 */
export function itemList({ name, noun, initial, edit, fresh, ordered }) {
  /** @type {Map<Element, Part>} */
  const parts = new Map();
  const cards = h("ol", "items");
  const adder = button(`Add a ${noun}`, addFresh, { icon: "plus", kind: "small" });

  function number() {
    [...cards.children].forEach((card, at) => {
      /** @type {Element} */ (card.querySelector("h3")).textContent = `${noun} ${at + 1}`;
    });
    announceEdit(cards);
  }

  /** @param {Partial<Item>} item */
  function add(item) {
    const part = edit(item);
    // The neighbour moves, and not the card, which would lose the focus.
    const up = () => (card.after(card.previousElementSibling ?? ""), number());
    const down = () => (card.before(card.nextElementSibling ?? ""), number());
    const remove = () => (card.remove(), number(), adder.focus());
    /** @type {HTMLElement} */
    const card = h(
      "li",
      "",
      h(
        "header",
        "line",
        h("h3", "grow"),
        ordered && [iconButton("Move up", "up", up), iconButton("Move down", "down", down)],
        iconButton(`Remove this ${noun}`, "trash", remove),
      ),
      part.element,
    );
    parts.set(card, part);
    cards.append(card);
    number();
    return card;
  }

  function addFresh() {
    const controls = fresh().map((item) => add(item).querySelector("input, select"));
    /** @type {HTMLElement} */ (controls.at(-1)).focus();
  }

  function read() {
    return [...cards.children].map((card, at) => {
      for (const control of card.querySelectorAll("input")) {
        control.name = control.name.replace(/^(\w+\[\d+\]\.)?/, `${name}[${at}].`);
      }
      return parts.get(card)?.read();
    });
  }

  initial.forEach(add);
  return { content: [cards, h("div", "", adder)], read, count: () => cards.children.length };
}
