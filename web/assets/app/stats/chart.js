// Clicks over time. The SVG stretches to any size, so all text is HTML laid over it.
/** @import { Interval, Point } from "../core/types.js" */
import { fill, h, svg } from "../core/dom.js";
import { compact, counted } from "../core/format.js";

const gridLines = 4;
const dayMs = 86_400_000;

/** @type {Record<Interval, Record<"tick" | "full", Intl.DateTimeFormatOptions>>} */
const timeStyles = {
  hour: { tick: { hour: "numeric" }, full: { dateStyle: "medium", timeStyle: "short" } },
  day: { tick: { month: "short", day: "numeric" }, full: { dateStyle: "full" } },
  week: { tick: { month: "short", year: "numeric" }, full: { dateStyle: "medium" } },
  month: { tick: { month: "short", year: "numeric" }, full: { month: "long", year: "numeric" } },
};

/**
 * How to label the time axis. Days get their year once it no longer goes without saying.
 * @param {Point[]} series
 * @param {Interval} interval
 * @returns {{ style: Intl.DateTimeFormatOptions, most: number }}
 */
function timeLabels(series, interval) {
  const start = Date.parse(series[0].start);
  const isRecent = Math.abs(Date.now() - start) < 180 * dayMs;
  if (interval !== "day" || isRecent) return { style: timeStyles[interval].tick, most: 7 };
  if (series.length >= 7 * 31) return { style: timeStyles.month.tick, most: 7 };
  return { style: { ...timeStyles.day.tick, year: "numeric" }, most: 5 };
}

/**
 * The least round, whole step with which the grid reaches `most`.
 * @param {number} most
 */
function gridStep(most) {
  const least = Math.max(1, most / gridLines);
  const power = 10 ** Math.floor(Math.log10(least));
  const steps = [1, 1.5, 2, 3, 4, 5, 6, 8, 10].map((factor) => factor * power);
  return steps.find((step) => step >= least && Number.isInteger(step)) ?? least;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, number>} position In hundredths of the plot, from its top left.
 */
function placed(element, position) {
  for (const [axis, at] of Object.entries(position))
    element.style.setProperty(`--${axis}`, `${at}%`);
  return element;
}

/** @param {{ x: number, y: number }[]} spots */
function curve(spots) {
  const all = spots.length > 1 ? spots : [0, 100].map((x) => ({ x, y: spots[0].y }));
  const line = `M${all.map(({ x, y }) => `${x.toFixed(2)} ${y.toFixed(2)}`).join("L")}`;
  const stops = [0, 1].map((offset) => svg("stop", { offset }));
  return svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("linearGradient", { id: "chart-fade", x2: 0, y2: 1 }, stops),
    svg("path", { d: `${line}V100H0z`, fill: "url(#chart-fade)" }),
    svg("path", { d: line, class: "chart-line" }),
  );
}

/**
 * Marks one point and tells its value. An unseen slider moves it, which gives keyboards, fingers
 * and screen readers the same reading as the mouse.
 * @param {{ x: number, y: number }[]} spots
 * @param {(at: number) => [string, string]} describe
 */
function inspector(spots, describe) {
  const last = spots.length - 1;
  const tip = h("div", "chart-tip");
  const marker = h("div", { class: "chart-marker", "aria-hidden": "true" }, tip);
  const range = { type: "range", max: last, value: last, "aria-label": "Clicks over time" };
  const slider = h("input", { ...range, oninput: show, onpointermove });

  function show() {
    const at = slider.valueAsNumber;
    const [time, clicks] = describe(at);
    slider.ariaValueText = `${time}: ${clicks}`;
    fill(tip, h("span", "muted", time), h("strong", "", clicks));
    placed(marker, spots[at]);
  }

  /** @param {PointerEvent} event */
  function onpointermove(event) {
    slider.valueAsNumber = Math.round((event.offsetX / slider.clientWidth) * last);
    show();
  }

  show();
  return [slider, marker];
}

/**
 * @param {Point[]} series Not empty.
 * @param {Interval} interval
 */
export function chart(series, interval) {
  const step = gridStep(series.reduce((most, point) => Math.max(most, point.clicks), 0));
  const spots = series.map(({ clicks }, at) => ({
    x: series.length > 1 ? (100 * at) / (series.length - 1) : 50,
    y: 100 - (100 * clicks) / (step * gridLines),
  }));
  const timeAt = (/** @type {number} */ at, style = timeStyles[interval].full) =>
    new Date(series[at].start).toLocaleString(undefined, style);

  const grid = Array.from({ length: gridLines + 1 }, (_, line) =>
    placed(h("div", "chart-grid", h("span", "", compact(line * step))), {
      y: 100 - (100 * line) / gridLines,
    }),
  );
  const labels = timeLabels(series, interval);
  const every = Math.ceil(series.length / labels.most);
  const ticks = spots.flatMap(({ x }, at) =>
    at % every === Math.floor(every / 2)
      ? placed(h("span", "", timeAt(at, labels.style)), { x })
      : [],
  );
  const prefix = interval === "week" ? "Week of " : "";
  return h(
    "div",
    "chart",
    h("div", { "aria-hidden": "true" }, grid, h("div", "chart-ticks", ticks)),
    curve(spots),
    inspector(spots, (at) => [prefix + timeAt(at), counted(series[at].clicks, "click")]),
  );
}
