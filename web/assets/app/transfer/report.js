// What an import would do, or did.
/** @import { Child } from "../core/dom.js" */
/** @import { ImportReport, Remark } from "./upload.js" */
import { h } from "../core/dom.js";
import { counted, moment, number, sentence, statusName } from "../core/format.js";
import { targetLink } from "../links/target.js";
import { saveFile } from "../ui/files.js";
import { badge, button, date, figures, table } from "../ui/parts.js";
import { columnLabel, columnQuestion, rowWording, withControlNames } from "./wording.js";

const remarksShown = 20;
const linksShown = 5;

/**
 * A JSON array may have all its rows on one line.
 * @param {ImportReport} report
 * @param {Remark} remark
 */
function placeOf({ format }, { line, row, code }) {
  const place = format === "json" ? `Row ${row}` : `Line ${line}`;
  return code ? `${place}: ${code}` : place;
}

/**
 * @param {ImportReport} report
 * @param {string} title
 * @param {Remark[]} remarks
 * @param {Child} download
 */
function remarkTable(report, title, remarks, download) {
  if (remarks.length === 0) return [];
  return [
    h("header", "row", h("h3", "grow", title), download),
    table(remarks.slice(0, remarksShown), [
      ["Row", (remark) => h("strong", "", placeOf(report, remark))],
      ["Reason", ({ reason }) => sentence(rowWording(reason))],
    ]),
  ];
}

/** @param {ImportReport} report */
function remarksOf(report) {
  const { format, refused, refused_rows, refusals, warnings } = report;
  const small = { icon: /** @type {const} */ ("download"), kind: "small" };
  function saveRows() {
    // The mark makes a spreadsheet read the file as UTF-8.
    if (format === "csv") saveFile("refused-rows.csv", `\ufeff${refused_rows}`);
    else saveFile("refused-rows.jsonl", refused_rows);
  }
  function saveWarnings() {
    const lines = warnings.map((each) => `${placeOf(report, each)}: ${rowWording(each.reason)}\n`);
    saveFile("warnings.txt", lines.join(""));
  }
  const rows = refused_rows && button(`Download ${counted(refused, "row")}`, saveRows, small);
  const list = button(`Download ${counted(warnings.length, "warning")}`, saveWarnings, small);
  return [
    ...remarkTable(report, "Refused rows", refusals, rows),
    ...remarkTable(report, "Warnings", warnings, list),
  ];
}

/**
 * @param {ImportReport} report
 * @param {string} verb What happens to a good row.
 */
const totals = ({ imported, present, refused }, verb) =>
  figures({ [verb]: number(imported), "Already here": number(present), Refused: number(refused) });

/** @param {ImportReport} report */
const notesOf = ({ notes }) => notes.map((note) => h("p", "notice warning", note));

/** @param {ImportReport} report */
function reading({ source, columns }) {
  const badges = columns.map(({ name, field }) =>
    field
      ? badge(name === columnLabel(field) ? name : `${name} → ${columnLabel(field)}`, "accent clip")
      : badge(`${name} (ignored)`, "clip"),
  );
  const origin = source === "other" ? "Columns" : `Columns of a ${source} export`;
  return columns.length > 0 && [h("h3", "", origin), h("div", "row", badges)];
}

/** @param {ImportReport} report */
function ownership({ owners, ownerless }) {
  const names = [...owners, ...(ownerless > 0 ? ["nobody"] : [])];
  return names.length > 0 && h("p", "muted", `The links go to ${names.join(", ")}.`);
}

/** @param {{ code: string?, domain: string? }} link */
const shortLink = ({ code, domain }) =>
  code ? h("strong", "", `${domain ?? ""}/${code}`) : "Random code";

/** @param {ImportReport} report */
function firstLinks({ preview }) {
  return table(preview.slice(0, linksShown), [
    [
      "Link",
      (link) => [
        shortLink(link),
        link.status !== "active" && badge(statusName(link.status), "warning"),
      ],
    ],
    ["Destination", ({ url, title }) => [targetLink(url), title && h("p", "muted clip", title)]],
    ["Created", ({ created_at }) => date(created_at)],
    ["Expires", ({ expires_at }) => (expires_at ? moment(expires_at) : "Never")],
    ["Clicks", ({ clicks }) => number(clicks)],
  ]);
}

/** @param {ImportReport} report */
export function drawPreview(report) {
  const { source_domains: domains, preview, next_cursor } = report;
  const moved = `Links of ${domains.join(", ")} move to this service. Their old short addresses work
    once their domain points here.`;
  return [
    totals(report, "To import"),
    ownership(report),
    next_cursor && h("p", "notice", "This preview covers the first 2 MB. The import takes it all."),
    notesOf(report),
    domains.length > 0 && h("p", "notice", moved),
    reading(report),
    preview.length > 0 && [h("h3", "", "The first links"), firstLinks(report)],
    ...remarksOf(report),
  ];
}

/**
 * Why the whole file cannot be read with these options.
 * @param {string} message
 * @param {(entry: string) => unknown} addToMap
 */
export function drawStop(message, addToMap) {
  const question = columnQuestion(message);
  const text = sentence(question?.text ?? withControlNames(message));
  const answers = question?.answers.map(([label, entry]) => button(label, () => addToMap(entry)));
  return [
    h("h3", "", "This file cannot be imported as it is"),
    h("p", { class: "notice warning", role: "alert" }, text),
    answers && h("div", "row", answers),
  ];
}

/**
 * @param {string} name The file's.
 * @param {ImportReport} report
 * @returns {[tone: string, text: string]}
 */
function verdict(name, { imported, present, refused }) {
  if (imported > 0 && refused > 0) return ["warning", `Part of ${name} has been imported.`];
  if (imported > 0) return ["good", `${name} has been imported.`];
  if (refused > 0) return ["danger", `Nothing was imported from ${name}.`];
  if (present > 0) return ["", `Every link of ${name} was already here.`];
  return ["warning", `Nothing was imported, as ${name} has no rows.`];
}

/**
 * @param {string} name The file's.
 * @param {ImportReport} report
 */
export function drawOutcome(name, report) {
  const [tone, text] = verdict(name, report);
  return [
    h("p", { class: `notice ${tone}`, role: "status" }, text),
    totals(report, "Imported"),
    ...notesOf(report),
    ...remarksOf(report),
  ];
}
