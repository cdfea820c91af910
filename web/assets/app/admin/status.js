/** @import { Child } from "../core/dom.js" */
/** @import { Visit } from "../core/types.js" */
import { href } from "../core/address.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { capitalised } from "../core/format.js";
import { badge, button, page } from "../ui/parts.js";
import { keepFresh, remote } from "../ui/remote.js";
import { attempt, toast } from "../ui/toast.js";

/**
 * @typedef {{ name: string, level: keyof typeof levels, summary: string, details: string[] }} Check
 * @typedef {{ last: { name: string } | null, running: boolean }} Backups
 * @typedef {{ checks: Check[], backups: Backups | null }} Status
 */

// The worst comes first.
const levels = {
  failing: ["Failing", "danger"],
  warning: ["Warning", "warning"],
  ok: ["OK", "good"],
};

const rank = (/** @type {Check} */ { level }) => Object.keys(levels).indexOf(level);

/** @type {(label: string, view: string) => HTMLElement} */
const linkTo = (label, view) => h("a", { class: "button", href: href(view) }, label);

/**
 * @param {Check} check
 * @param {Child} more
 */
function checkCard({ name, level, summary, details }, more) {
  const [label, tone] = levels[level];
  const items = details.map((detail) => h("li", "", detail));
  return h(
    "article",
    "card stack check-result",
    h("header", "line", h("h2", "grow", capitalised(name)), badge(label, tone)),
    h("p", "", summary),
    items.length > 0 && h("ul", "muted", items),
    more,
  );
}

/**
 * @param {Check} check
 * @param {Backups | null} backups
 * @param {() => Promise<unknown>} backUp
 * @returns {Child}
 */
function remedies({ name, level, details }, backups, backUp) {
  if (name === "backup" && backups) {
    return [
      backups.last && h("p", "muted", h("code", "", backups.last.name)),
      h("div", "row", button("Back up now", backUp)),
    ];
  }
  if (name === "certificates" && level !== "ok") {
    return h("div", "row", linkTo("Open Domains", "domains"));
  }
  const blamesWebhooks = name === "queues" && details.some((text) => text.includes("webhook"));
  return blamesWebhooks && h("div", "row", linkTo("Open Webhooks", "webhooks"));
}

/** @param {Visit} visit */
export function view({ signal }) {
  const backUp = () =>
    attempt(async () => {
      await api("POST", "/admin/backups");
      toast("A backup is under way.");
      await status.reload();
    });
  /** @type {(found: Status) => HTMLElement[]} */
  const draw = ({ checks, backups }) =>
    checks
      .toSorted((one, other) => rank(one) - rank(other))
      .map((check) => checkCard(check, remedies(check, backups, backUp)));
  const status = remote((latest) => api("GET", "/admin/status", { signal: latest }), draw);
  status.reload();
  keepFresh(status, signal);
  const about = "What needs attention comes first.";
  return page({ title: "Status", about, narrow: true }, status.element);
}
