/** @import { Child } from "../core/dom.js" */
/** @import { Report } from "../core/types.js" */
import { amendQuery, currentQuery, followAddress } from "../core/address.js";
import { api, apiUrl } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { counted, number, timeZone } from "../core/format.js";
import { button, downloadButton, emptyState, figures } from "../ui/parts.js";
import { keepFresh, remote } from "../ui/remote.js";
import { breakdowns, dimensions, filterChips, knownClicks } from "./breakdowns.js";
import { chart } from "./chart.js";
import { rangePicker, rangeQuery } from "./range.js";

/** @param {number} count */
function leftOutNotice(count) {
  const noFilters = Object.fromEntries(dimensions.map(({ name }) => [name, null]));
  const showAll = () => amendQuery({ ...noFilters, range: "all", first: null, last: null });
  const words = `Not counted here: ${counted(count, "imported click")}, with no date or details.`;
  const action = button("Show all clicks", showAll, { kind: "small" });
  return h("div", "notice row", h("span", "", words), action);
}

/** @param {Report & { isFiltered: boolean }} report */
function draw(report) {
  const { clicks, imported_clicks: imported, bots, series, interval } = report;
  const peak = series.reduce((most, point) => Math.max(most, point.clicks), 0);
  const totals = figures({
    Clicks: number(clicks),
    ...(imported ? { "Of these, imported": number(imported) } : {}),
    [`Best ${interval}`]: number(peak),
    // Nothing is known of a bot that a filter could go by.
    ...(report.isFiltered ? {} : { "Bots and previews": number(bots) }),
  });
  const live = h("p", "live muted", `Live · ${timeZone}`);
  const advice =
    "Share the link, choose a longer range or remove a filter. New clicks show up here.";
  const warning = "Some stored statistics cannot be read, so these figures may be incomplete.";
  return [
    report.unreadable > 0 && h("p", "notice warning", warning),
    report.undated_clicks > imported && leftOutNotice(report.undated_clicks),
    h(
      "section",
      "card overview",
      h("header", "", totals, live),
      series.length > 0 && chart(series, interval),
    ),
    knownClicks(report) > 0
      ? breakdowns(report)
      : emptyState(
          "chart",
          `No ${report.undated_clicks ? "new " : ""}clicks in this range`,
          advice,
        ),
  ];
}

/**
 * The statistics that the address asks for, kept up to date while the tab is in view.
 * @param {object} subject
 * @param {string} subject.route
 * @param {string[]} subject.parameters Those of the address that say whose clicks to count.
 * @param {Child} [subject.controls]
 * @param {AbortSignal} subject.signal
 */
export function dashboard({ route, parameters, controls, signal }) {
  function query() {
    const names = [...parameters, ...dimensions.map(({ name }) => name)];
    const given = Object.fromEntries(names.map((name) => [name, currentQuery()[name]]));
    return { ...given, ...rangeQuery(), tz: timeZone };
  }

  /** The answer's own range moves with the clock, which would make every refresh a redraw. */
  async function load(/** @type {AbortSignal} */ latest) {
    const options = { query: query(), signal: AbortSignal.any([latest, signal]) };
    const isFiltered = dimensions.some(({ name }) => currentQuery()[name]);
    return { ...(await api("GET", route, options)), from: null, to: null, isFiltered };
  }

  const report = remote(load, draw);
  const chips = h("div", "row chips");
  const download = downloadButton("CSV", "");
  followAddress(() => {
    fill(chips, filterChips());
    download.href = apiUrl(route, { ...query(), format: "csv", limit: 1000 });
    report.reload();
  }, signal);

  keepFresh(report, signal);
  const toolbar = h(
    "div",
    "toolbar",
    rangePicker(signal),
    h("span", "contents", controls),
    download,
  );
  return [toolbar, chips, report.element];
}
