// What a routing rule can ask of a visitor, each with its editor.
/** @import { Me, Rule } from "../core/types.js" */
/** @import { Part } from "./fold.js" */
import { h } from "../core/dom.js";
import { countryName, deviceName, languageName } from "../core/format.js";
import { chipInput } from "../ui/chip_input.js";
import { asChoices, field, input, timeInput, toggles, verbatim } from "../ui/fields.js";

/**
 * @typedef {object} Condition
 * @property {string} label
 * @property {(keyof Rule)[]} fields Those of a rule that it sets.
 * @property {(rule: Partial<Rule>, me: Me) => Part} edit
 */

/**
 * The two-letter codes that the browser has a name for, without those that have been replaced.
 * @param {string} prefix What makes a locale of a code.
 * @param {string} alphabet
 * @param {(code: string) => string} nameOf
 */
function namedCodes(prefix, alphabet, nameOf) {
  const codes = [...alphabet].flatMap((first) => [...alphabet].map((second) => first + second));
  const isCurrent = (/** @type {string} */ tag) => Intl.getCanonicalLocales(tag)[0] === tag;
  const named = codes.filter((code) => nameOf(code) !== code && isCurrent(prefix + code));
  // A name stands for one code, though a browser may call both `ak` and `tw` Akan.
  const names = named.map(nameOf);
  return named.filter((_, at) => names.indexOf(names[at]) === at);
}

const letters = "abcdefghijklmnopqrstuvwxyz";
const notCountries = ["EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"];
const countries = () =>
  namedCodes("und-", letters.toUpperCase(), countryName).filter(
    (code) => !notCountries.includes(code),
  );
const languages = () => [...namedCodes("", letters, languageName), "fil"];

/**
 * @param {string} label
 * @param {"devices" | "systems"} name
 * @param {string[]} values
 * @param {(value: string) => string} [labelOf]
 * @returns {Condition}
 */
function someOf(label, name, values, labelOf) {
  /** @type {Condition["edit"]} */
  function edit(rule) {
    const { element, read } = toggles(label, name, asChoices(values, labelOf), rule[name] ?? []);
    return { element, read: () => ({ [name]: read() }) };
  }
  return { label, fields: [name], edit };
}

/**
 * @param {{ label: string, name: "countries" | "languages", hint: string,
 *   labelOf: (code: string) => string }} list
 * @param {() => string[]} known
 * @param {(me: Me) => string | false} [warningFor]
 * @returns {Condition}
 */
function listOf(list, known, warningFor) {
  /** @type {Condition["edit"]} */
  function edit(rule, me) {
    const { element, read, suggest } = chipInput({ ...list, initial: rule[list.name] ?? [] });
    suggest(known());
    const warning = warningFor?.(me);
    if (warning) element.append(h("p", "notice warning", warning));
    return { element, read: () => ({ [list.name]: read() }) };
  }
  return { label: list.label, fields: [list.name], edit };
}

/** @type {Condition["edit"]} */
function editQuery({ query }) {
  const name = input("query", { ...verbatim, required: true, value: query?.name });
  const value = input("query.value", { ...verbatim, value: query?.value, placeholder: "Any" });
  return {
    element: h("div", "pair", field("Query parameter", name), field("Value", value)),
    read: () => ({ query: { name: name.value, value: value.value || null } }),
  };
}

/** @type {Condition["edit"]} */
function editTime(rule) {
  const [from, until] = [timeInput("from", rule.from), timeInput("until", rule.until)];
  return {
    element: h("div", "pair", field("From", from), field("Until", until)),
    read: () => ({ from: from.instant(), until: until.instant() }),
  };
}

/** @type {Condition[]} */
export const conditions = [
  someOf("Device", "devices", ["desktop", "mobile", "tablet", "tv"], deviceName),
  someOf("System", "systems", ["iOS", "Android", "Windows", "macOS", "Linux", "ChromeOS"]),
  listOf(
    {
      label: "Country",
      name: "countries",
      hint: "Names, or codes such as DE.",
      labelOf: countryName,
    },
    countries,
    (me) =>
      !me.has_countries &&
      "This server cannot tell visitors' countries. Until an admin sets that up, this rule matches nobody.",
  ),
  listOf(
    {
      label: "Language",
      name: "languages",
      hint: "Names, or codes such as pt-BR. A language includes its regional forms.",
      labelOf: languageName,
    },
    languages,
  ),
  { label: "Query parameter", fields: ["query"], edit: editQuery },
  { label: "Time", fields: ["from", "until"], edit: editTime },
];
