// Import and export: of the user's links, or on the admin listener of anyone's.
/** @import { Me, Query, Visit } from "../core/types.js" */
import { href } from "../core/address.js";
import { apiUrl, scoped } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { timeZone } from "../core/format.js";
import { administering } from "../core/place.js";
import { fold } from "../links/fold.js";
import { ownerControl } from "../links/scope.js";
import { fileDrop } from "../ui/files.js";
import { asChoices, checkbox, field, input, select, verbatim } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { button, downloadButton, page, section } from "../ui/parts.js";
import { remote } from "../ui/remote.js";
import { drawOutcome, drawPreview } from "./report.js";
import { rehearse, upload } from "./upload.js";

/** @param {Me} me */
function importOptions(me) {
  const owner = ownerControl(me);
  const order = select("date_order", [
    ["", "Refuse them"],
    ["dmy", "Day first"],
    ["mdy", "Month first"],
  ]);
  const zone = select("tz", asChoices([...new Set(["UTC", timeZone])]));
  const map = input("map", { ...verbatim, placeholder: "url=Landing page,code=Name" });
  const keep = input("keep_domains");
  const element = fold(
    { title: "Options", icon: "sliders", status: () => [owner?.value && `For ${owner.value}`] },
    h(
      "div",
      "pair",
      owner && field("Owner", owner),
      field("Dates such as 01/02/2024", order),
      field("Times without a zone", zone),
    ),
    field("Columns", map, { hint: "Only for those that are not recognised by their name." }),
    checkbox("Keep each link's domain", keep, "An admin must have added those domains."),
  );
  /** @type {() => Query} */
  const read = () => ({
    owner: owner?.value.trim(),
    date_order: order.value,
    tz: zone.value,
    map: map.value.trim(),
    keep_domains: keep.checked,
  });
  return { element: h("div", "folds", element), read };
}

/**
 * Asks before the tab is closed, for as long as `work` takes.
 * @template T
 * @param {Promise<T>} work
 */
function holdingTheTab(work) {
  const hold = (/** @type {Event} */ event) => event.preventDefault();
  addEventListener("beforeunload", hold);
  return work.finally(() => removeEventListener("beforeunload", hold));
}

/** @param {Visit} visit */
function importer({ me, signal }) {
  const stage = h("div", { class: "stack", tabindex: -1 });
  const hint = "or drop it here: CSV, JSON or a list of URLs. You see a preview first.";
  const drop = fileDrop("Choose a file", hint, review);
  const restart = () => (fill(stage, drop), stage.focus());

  /** @param {File} file */
  function review(file) {
    const options = importOptions(me);
    const preview = remote(
      (latest) => rehearse(file, options.read(), latest),
      drawPreview,
      "This file cannot be imported as it is",
    );
    const progress = h("progress", { max: file.size, "aria-label": "Imported so far" });
    const advice = "Leaving this page stops the import. Importing the file again finishes it.";
    const running = h("div", { hidden: true }, progress, h("p", "hint", advice));
    const cancellation = new AbortController();

    async function action() {
      running.hidden = false;
      const stop = AbortSignal.any([signal, cancellation.signal]);
      const work = upload(file, options.read(), stop, (bytes) => (progress.value = bytes));
      const report = await holdingTheTab(work).finally(() => (running.hidden = true));
      const links = h("a", { class: "button primary", href: href("links") }, "See the links");
      const done = h(
        "p",
        { class: "notice good", role: "status" },
        `${file.name} has been imported.`,
      );
      fill(
        stage,
        done,
        drawOutcome(report),
        h("div", "row", links, button("Import another", restart)),
      );
      stage.focus();
    }

    options.element.addEventListener("change", preview.reload);
    // Enter in an option asks for a new preview, and must not start the import.
    options.element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      preview.reload();
    });
    preview.reload();
    const beside = button("Cancel", () => (cancellation.abort(), restart()));
    const heading = h("h3", "notice", file.name);
    fill(
      stage,
      form(
        { submit: "Import", action, beside },
        heading,
        options.element,
        preview.element,
        running,
      ),
    );
    stage.focus();
  }

  fill(stage, drop);
  return stage;
}

/** @param {Visit} visit */
export function view(visit) {
  const download = (/** @type {string} */ label, /** @type {string} */ format) =>
    downloadButton(label, apiUrl(scoped("/export"), { format }));
  const whose = administering ? "Everyone's links" : "Your links and your teams'";
  return page(
    { title: "Import and export", narrow: true },
    section(
      "Import",
      "From Bitly, Dub, Kutt, Rebrandly, Shlink, Short.io, Sink, YOURLS or a spreadsheet. No link is overwritten.",
      importer(visit),
    ),
    section(
      "Export",
      `${whose}, with every setting. Keep the file private: it has the destinations of protected links.`,
      h("div", "row", download("CSV", "csv"), download("JSON Lines", "jsonl")),
    ),
  );
}
