// The editor of an A/B split, whose variants take the place of the link's destination.
/** @import { Link, Variant } from "../core/types.js" */
/** @import { Part } from "./fold.js" */
import { h } from "../core/dom.js";
import { percent, withoutScheme } from "../core/format.js";
import { field, input } from "../ui/fields.js";
import { fold } from "./fold.js";
import { itemList } from "./item_list.js";
import { destination } from "./rules.js";
import { withoutCampaign } from "./target.js";

/** @param {Pick<Variant, "weight">[]} variants */
const totalWeight = (variants) => variants.reduce((sum, { weight }) => sum + (weight || 0), 0);

/**
 * The share of a split's visitors that is sent to `url`.
 * @param {string} url
 * @param {Variant[]} variants
 */
export function shareOf(url, variants) {
  const page = (/** @type {string} */ address) =>
    withoutScheme(withoutCampaign(address.trim())).replace(/\/$/, "");
  const weight = totalWeight(variants.filter((variant) => page(variant.url) === page(url)));
  return weight && weight / totalWeight(variants);
}

/**
 * A variant that is the destination changes with it, until it is given an address of its own.
 * @param {HTMLInputElement} box
 * @param {HTMLInputElement} target
 */
function follow(box, target) {
  let shared = target.value;
  target.addEventListener("input", function copy() {
    if (box.value === shared) box.value = shared = target.value;
    else target.removeEventListener("input", copy);
  });
}

/**
 * @param {Partial<Variant>} variant
 * @param {HTMLInputElement} target
 * @returns {Part}
 */
function editVariant(variant, target) {
  const limits = { type: "number", min: 0, max: 10_000, required: true };
  const weight = input("weight", { ...limits, value: variant.weight ?? 50 });
  const frame = h("div", "compound", weight, h("output", "suffix"));
  const { url, urlField, nameField, read } = destination(variant);
  if (variant.url === target.value) follow(url, target);
  return {
    element: h(
      "div",
      "stack",
      urlField,
      h("div", "pair", field("Weight", weight, { frame }), nameField),
    ),
    read: () => ({ ...read(), weight: weight.valueAsNumber }),
  };
}

/**
 * `note` goes under the destination, and says how much of it is left. `update` rewrites it.
 * @param {Partial<Link>} link
 * @param {HTMLInputElement} target It becomes the first variant of a new split.
 */
export function abSplit({ variants: initial = [] }, target) {
  /** @type {() => Partial<Variant>[]} */
  const fresh = () => (list.count() > 0 ? [{}] : [{ url: target.value }, {}]);
  const edit = (/** @type {Partial<Variant>} */ variant) => editVariant(variant, target);
  const list = itemList({ name: "variants", noun: "variant", initial, edit, fresh });
  const [cards] = list.content;
  const variants = () => /** @type {Variant[]} */ (list.read());
  const note = h("p");

  /** Also shows each share beside its weight. */
  function status() {
    const total = totalWeight(variants());
    const shares = variants().map(({ weight }) => percent(total && (weight || 0) / total));
    cards.querySelectorAll("output").forEach((output, at) => (output.value = shares[at]));
    return shares;
  }

  function update() {
    const share = shareOf(target.value, variants());
    note.hidden = list.count() === 0;
    note.className = share > 0 ? "hint" : "notice warning";
    note.textContent =
      share > 0
        ? `Under the A/B split, ${percent(share)} of visitors get this destination.`
        : "No visitor gets this destination, as the A/B split replaces it. Change its variants.";
  }

  update();
  const about = "Variants replace the destination, and share its visitors by weight.";
  return {
    element: fold(
      { title: "A/B split", icon: "split", status },
      h("p", "muted", about),
      list.content,
    ),
    read: () => ({ variants: variants() }),
    /** @type {() => HTMLInputElement[]} */
    boxes: () => [...cards.querySelectorAll("input")].filter((box) => box.inputMode === "url"),
    note,
    update,
  };
}
