import { h } from "../core/dom.js";
import { capitalised } from "../core/format.js";
import { announceEdit, field, input, verbatim } from "../ui/fields.js";
import { button } from "../ui/parts.js";
import { fold } from "./fold.js";
import { parameterOf, withoutCampaign, withParameter } from "./target.js";

const examples = {
  source: "newsletter",
  medium: "email",
  campaign: "spring-sale",
  term: "running shoes",
  content: "header-button",
};

/**
 * Fields for the campaign parameters of the destination, and of the variants that stand in for it.
 * Editing either updates the other, and an address that replaces another inherits the campaign.
 * @param {HTMLInputElement} target
 * @param {() => HTMLInputElement[]} variants The boxes of their addresses.
 */
export function utmBuilder(target, variants) {
  /** @type {WeakMap<HTMLInputElement, string>} What a box held before it was last typed in. */
  const settled = new WeakMap();
  const parameters = Object.entries(examples).map(([key, placeholder]) => {
    const name = `utm_${key}`;
    const value = parameterOf(target.value, name);
    const oninput = () => write(parameter, [target, ...variants()]);
    const parameter = input(name, { ...verbatim, placeholder, value, oninput });
    return parameter;
  });
  const gap = h(
    "div",
    "notice warning row",
    h("span", "grow", "Some A/B variants lack this campaign."),
    button("Add it to them", () => variants().forEach(inherit), { kind: "small" }),
  );
  const element = fold(
    { title: "Campaign (UTM)", icon: "flag", status: () => parameters.map(({ value }) => value) },
    h(
      "div",
      "pair",
      parameters.map((each) => field(capitalised(each.name.replace("utm_", "")), each)),
    ),
    h("p", "hint", "It is added to the destination and to A/B variants, but not to rules."),
    gap,
  );

  /** @param {HTMLInputElement} box */
  function missingFrom(box) {
    const isMissing = (/** @type {HTMLInputElement} */ { name, value }) =>
      value.trim() !== "" && !parameterOf(box.value, name);
    return box.value.trim() ? parameters.filter(isMissing) : [];
  }

  /** @type {(parameter: HTMLInputElement, boxes: HTMLInputElement[]) => void} */
  function write({ name, value }, boxes) {
    for (const box of boxes.filter((each) => each.value.trim())) {
      box.value = withParameter(box.value.trim(), name, value.trim());
      settled.set(box, box.value);
      announceEdit(box);
    }
  }

  /** @param {HTMLInputElement} box */
  function inherit(box) {
    for (const parameter of missingFrom(box)) write(parameter, [box]);
  }

  function followTarget() {
    for (const parameter of parameters) {
      const value = parameterOf(target.value, parameter.name);
      if (value === parameter.value.trim()) continue;
      parameter.value = value;
      write(parameter, variants());
    }
  }

  /** Takes in the addresses that were typed. Deleting just a parameter from one is deliberate. */
  function settle() {
    for (const box of [target, ...variants()]) {
      const [before, now] = [settled.get(box) ?? box.defaultValue, box.value.trim()];
      if (!now || now === before) continue;
      settled.set(box, now);
      if (withoutCampaign(now) !== withoutCampaign(before)) inherit(box);
      if (box === target) followTarget();
    }
    gap.hidden = !variants().some((box) => missingFrom(box).length > 0);
    element.update();
  }

  element.addEventListener("click", settle);
  settle();
  return { element, settle };
}
