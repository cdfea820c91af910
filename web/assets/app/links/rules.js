// The editor of a link's routing rules.
/** @import { Link, Me, Rule } from "../core/types.js" */
/** @import { Condition } from "./conditions.js" */
/** @import { Part } from "./fold.js" */
import { h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { announceEdit, field, input, urlInput, verbatim } from "../ui/fields.js";
import { button, iconButton } from "../ui/parts.js";
import { conditions } from "./conditions.js";
import { fold } from "./fold.js";
import { itemList } from "./item_list.js";

/**
 * Where a rule or a variant leads, and what statistics call it.
 * @param {{ name?: string, url?: string }} item
 */
export function destination(item) {
  const url = urlInput("url", item.url, { required: true });
  const name = input("name", { ...verbatim, value: item.name, placeholder: "Automatic" });
  return {
    url,
    urlField: field("Send to", url),
    nameField: field("Name in statistics", name),
    read: () => ({ url: url.value.trim(), name: name.value.trim() || null }),
  };
}

/**
 * To the API an empty condition is none, so its rule would take more visitors than it seems to.
 * @param {Part} condition
 */
function requireValue({ element, read }) {
  function check() {
    const isEmpty = Object.values(read()).flat().filter(Boolean).length === 0;
    const refusal = isEmpty ? "Give this condition a value, or remove it." : "";
    element.querySelector("input")?.setCustomValidity(refusal);
  }
  element.addEventListener("input", check);
  check();
}

/**
 * @param {Partial<Rule>} rule
 * @param {Me} me
 * @returns {Part}
 */
function editRule(rule, me) {
  /** @type {Set<Part>} */
  const inUse = new Set();
  const rows = h("div", "stack");

  /** @param {Condition} condition */
  function offer({ label, fields, edit }) {
    const onclick = () => add().querySelector("input")?.focus();
    const adder = button(label, onclick, { icon: "plus", kind: "small dashed" });
    function add() {
      const part = edit(rule, me);
      requireValue(part);
      function remove() {
        inUse.delete(part);
        row.remove();
        announceEdit(rows);
        adder.hidden = false;
        adder.focus();
      }
      const remover = iconButton(`Remove the condition: ${label}`, "close", remove);
      const row = h("div", "condition", part.element, remover);
      inUse.add(part);
      rows.append(row);
      adder.hidden = true;
      return row;
    }
    if (fields.some((name) => rule[name])) add();
    return adder;
  }

  const adders = h(
    "div",
    { class: "row", role: "group", "aria-label": "Add a condition" },
    conditions.map(offer),
  );
  const { urlField, nameField, read } = destination(rule);
  return {
    element: h("div", "stack", rows, adders, urlField, nameField),
    read: () => Object.assign(read(), ...[...inUse].map((part) => part.read())),
  };
}

/**
 * @param {Partial<Link>} link
 * @param {Me} me
 * @returns {Part}
 */
export function routingRules({ rules: initial = [] }, me) {
  const list = itemList({
    name: "rules",
    noun: "rule",
    initial,
    edit: (/** @type {Partial<Rule>} */ rule) => editRule(rule, me),
    fresh: () => [{}],
    ordered: true,
  });
  const status = () => [list.count() > 0 && counted(list.count(), "rule")];
  const about = "The first rule whose conditions all hold decides.";
  return {
    element: fold(
      { title: "Routing rules", icon: "route", status },
      h("p", "muted", about),
      list.content,
    ),
    read: () => ({ rules: list.read() }),
  };
}
