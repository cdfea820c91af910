/** @import { LinkKey, Visit } from "../core/types.js" */
/** @import { Choices } from "../ui/fields.js" */
import { href } from "../core/address.js";
import { api, linkRoute, path } from "../core/api.js";
import { h } from "../core/dom.js";
import { capitalised, statusName } from "../core/format.js";
import { choiceFilter } from "../ui/filters.js";
import { asChoices } from "../ui/fields.js";
import { pagedList } from "../ui/paged_list.js";
import { badge, button, date, emptyState, page } from "../ui/parts.js";
import { attempt } from "../ui/toast.js";
import { banHost } from "./bans.js";

/** @typedef {{ kind: string, name: string | null, url: string, in_use: boolean }} Destination */

/**
 * @typedef {LinkKey & { id: number, status: string, reason: string, created_at: string,
 *   owner: string | null, link_status: string, destinations: Destination[],
 *   reported_destinations: Destination[] }} AbuseReport
 */

/** @param {Destination} destination */
function roleOf({ kind, name, in_use }) {
  const role = kind === "main" ? "Destination" : `${capitalised(kind)} ${name ?? ""}`.trim();
  return in_use ? role : `${role}, not in use`;
}

/**
 * Each host that the link leads to or led to, with its part in the link.
 * @param {AbuseReport} report
 * @returns {Choices}
 */
function hostsOf({ destinations, reported_destinations }) {
  /** @type {Map<string, string>} */
  const hosts = new Map();
  for (const one of [...destinations, ...reported_destinations]) {
    const host = URL.parse(one.url)?.hostname;
    const role = destinations.includes(one) ? roleOf(one) : "When reported";
    if (host && !hosts.has(host)) hosts.set(host, `${host} (${role})`);
  }
  return [...hosts];
}

/**
 * @param {AbuseReport} report
 * @param {() => unknown} done
 */
function verdicts(report, done) {
  const close = (/** @type {string} */ status) =>
    api("PATCH", path`/admin/reports/${report.id}`, { body: { status } }).then(done);
  const resolve = () => close("resolved");
  async function block() {
    const query = { domain: report.domain };
    await api("PATCH", linkRoute(report), { query, body: { blocked: true } });
    await resolve();
  }
  const hosts = hostsOf(report);
  const canBlock = !["blocked", "purged"].includes(report.link_status);
  const severe = { kind: "small danger" };
  return h(
    "div",
    "row",
    canBlock && button("Block the link", () => attempt(block), severe),
    hosts.length > 0 && button("Ban the host", () => banHost(resolve, hosts), severe),
    button("Mark resolved", () => attempt(resolve), { kind: "small" }),
    button("Dismiss", () => attempt(() => close("dismissed")), { kind: "small" }),
  );
}

/**
 * They are text and not links, since they are suspected of doing harm.
 * @param {string} title
 * @param {Destination[]} destinations
 */
function destinationList(title, destinations) {
  const items = destinations.map((one) =>
    h("div", "", h("dt", "hint", roleOf(one)), h("dd", "", h("code", "", one.url))),
  );
  return h("section", "destinations", title && h("h3", "", title), h("dl", "", items));
}

/** @param {AbuseReport} report */
function whereItLeads({ destinations: now, reported_destinations: then }) {
  if (then.length === 0 || JSON.stringify(then) === JSON.stringify(now)) {
    return destinationList("", now);
  }
  return [
    h("p", "notice warning", "The link has been changed since this report."),
    destinationList("When reported", then),
    destinationList("Now", now),
  ];
}

/**
 * @param {AbuseReport} report
 * @param {() => unknown} done
 */
function reportCard(report, done) {
  const { code, domain, owner, reason, status, link_status, created_at } = report;
  const isErased = link_status === "purged";
  const name = `${domain ?? ""}/${code}`;
  const erased = "The link has been erased, and with it the text of this report.";
  return h(
    "article",
    "card stack",
    h(
      "header",
      "row",
      h("h2", "", isErased ? name : h("a", { href: href("stats/link", { code, domain }) }, name)),
      badge(owner ?? "Anonymous"),
      badge(
        isErased ? "Erased" : statusName(link_status),
        link_status === "active" ? "accent" : "warning",
      ),
      h("span", "grow"),
      date(created_at),
    ),
    isErased ? h("p", "muted", erased) : [h("p", "notice quotation", reason), whereItLeads(report)],
    status === "open" && verdicts(report, done),
  );
}

/** @param {Visit} visit */
export function view({ signal }) {
  /** @type {(reports: AbuseReport[]) => HTMLElement} */
  const draw = (reports) =>
    h(
      "div",
      "stack",
      reports.map((report) => reportCard(report, list.reload)),
    );
  const advice = "Visitors can report a link from its preview page.";
  const empty = () => emptyState("flag", "No open reports", advice);
  const route = "/admin/reports";
  const list = pagedList({ route, key: "reports", filters: ["status"], draw, empty, signal });
  const states = asChoices(["", "resolved", "dismissed"], (state) => capitalised(state || "open"));
  const actions = choiceFilter("status", "Status", states, signal);
  return page({ title: "Abuse reports", actions, narrow: true }, list.element);
}
