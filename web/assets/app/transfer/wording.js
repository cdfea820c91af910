// The importer names a field as the API does, and ends a message with the command's option that
// cures it, as in "(--owner NAME)". People know both by the words on this screen.
import { labelOf, reworded } from "../core/wording.js";

export const optionLabels = {
  owner: "Owner",
  domain: "Domain",
  encoding: "Encoding",
  "date-order": "Dates such as 01/02/2024",
  tz: "Times without a zone",
  map: "Columns",
  "keep-domains": "Keep each link's domain",
};

/** @type {Record<string, string | undefined>} */
const columnLabels = {
  aliases: "other short links",
  changed_at: "last change",
  created_at: "creation date",
  disabled: "off switch",
  has_password: "password",
  has_rules: "rules, which are lost",
  last_visited_at: "last visit",
  short_url: "short address",
};

const cure = / \(--([a-z-]+)([^()]*)\)(?=$|; it is left out$)/;

/** @param {string} field */
export const columnLabel = (field) => columnLabels[field] ?? labelOf(field);

/** @param {string} message */
export const withControlNames = (message) =>
  message.replace(cure, (_, /** @type {keyof typeof optionLabels} */ option) =>
    option in optionLabels ? ` (see “${optionLabels[option]}” under Options)` : "",
  );

/**
 * What is said of one row.
 * @param {string} reason
 */
export function rowWording(reason) {
  const field = /^([a-z_]+(?:\[\d+\][\w.]*)?): /.exec(reason)?.[1];
  const label = field && columnLabels[field];
  return withControlNames(label ? reason.replace(field, label) : reworded(reason, field).message);
}

/**
 * If the message asks about a column: its words alone, and each answer as an entry of the map.
 * @param {string} message
 */
export function columnQuestion(message) {
  const [ending, field, column] = / \(--map (\w+)=(.*) or --map ignore=\2\)$/.exec(message) ?? [];
  if (!ending) return null;
  const answers = [
    [`Read it as ${columnLabel(field)}`, `${field}=${column}`],
    ["Leave it out", `ignore=${column}`],
  ];
  return { text: message.slice(0, -ending.length), answers };
}
