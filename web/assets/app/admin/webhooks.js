/** @import { Visit } from "../core/types.js" */
/** @import { Choices } from "../ui/fields.js" */
import { api, path } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted, moment } from "../core/format.js";
import { confirm, formDialog, revealOnce } from "../ui/dialog.js";
import { field, toggles, urlInput } from "../ui/fields.js";
import { menuButton } from "../ui/menu.js";
import { badge, button, emptyState, page } from "../ui/parts.js";
import { keepFresh, remote } from "../ui/remote.js";
import { toast } from "../ui/toast.js";

/**
 * @typedef {{ id: number, url: string, events: string[], queued: number, dropped: number,
 *   status: keyof typeof healths, retrying: number,
 *   failures: number, last_error: string | null, last_delivered_at: string | null }} Webhook
 */

const healths = {
  untried: ["Not tried yet", ""],
  working: ["Working", "good"],
  failing: ["Failing", "danger"],
};

/** @type {Choices} */
const kinds = [
  ["link.created", "Link created"],
  ["link.updated", "Link updated"],
  ["link.deleted", "Link deleted"],
  ["clicks", "Clicks"],
];

/**
 * @param {Webhook | null} webhook
 * @param {(body: object) => Promise<unknown>} save
 */
function edit(webhook, save) {
  const url = urlInput("url", webhook?.url, { required: true });
  const events = toggles("Events", "events", kinds, webhook?.events ?? kinds.map(([kind]) => kind));
  const action = () => save({ url: url.value.trim(), events: events.read() });
  const [title, submit] = webhook ? ["Edit webhook", "Save"] : ["New webhook", "Add webhook"];
  formDialog({ title, submit, action }, field("Endpoint URL", url), events.element);
}

/** @param {() => unknown} done */
function add(done) {
  edit(null, async (body) => {
    const { secret } = await api("POST", "/admin/webhooks", { body });
    const advice = "The endpoint needs it to check that an event is from here.";
    revealOnce({ title: "Signing secret", name: "the secret", secret, advice });
    done();
  });
}

/**
 * @param {Webhook} webhook
 * @param {() => unknown} done
 */
function webhookMenu(webhook, done) {
  const route = path`/admin/webhooks/${webhook.id}`;
  const ping = () =>
    api("POST", `${route}/ping`).then(() => (toast("A test event is queued."), done()));
  const save = (/** @type {object} */ body) => api("PATCH", route, { body }).then(done);
  const deletion = {
    title: "Delete this webhook?",
    consequence: "Events that are still waiting for it are dropped.",
    submit: "Delete webhook",
    action: () => api("DELETE", route).then(done),
  };
  return menuButton(`Actions for ${webhook.url}`, [
    { label: "Send a test", icon: "bolt", run: ping },
    { label: "Edit", icon: "edit", run: () => edit(webhook, save) },
    { label: "Delete", icon: "trash", danger: true, run: () => confirm(deletion) },
  ]);
}

/**
 * @param {Webhook} webhook
 * @param {() => unknown} done
 */
function webhookCard(webhook, done) {
  const { url, events, queued, dropped, failures, retrying, last_error, last_delivered_at } =
    webhook;
  const [health, tone] = healths[webhook.status];
  const trouble =
    failures > 0
      ? counted(failures, "failed attempt")
      : `${counted(retrying, "event")} being retried`;
  const facts = [
    last_delivered_at ? `Last delivery ${moment(last_delivered_at)}` : "Nothing delivered yet",
    queued > 0 && `${counted(queued, "event")} waiting`,
    dropped > 0 && `${counted(dropped, "event")} dropped`,
  ];
  return h(
    "article",
    "card stack",
    h(
      "header",
      "line",
      h("h2", { class: "clip grow", title: url }, url),
      badge(health, tone),
      webhookMenu(webhook, done),
    ),
    h(
      "div",
      "row",
      kinds.map(([kind, label]) => events.includes(kind) && badge(label)),
    ),
    webhook.status === "failing" && h("p", "notice danger", `${trouble}: ${last_error}`),
    h("p", "muted", facts.filter(Boolean).join(" · ")),
  );
}

/** @param {Visit} visit */
export function view({ signal }) {
  /** @type {(found: { webhooks: Webhook[] }) => HTMLElement | HTMLElement[]} */
  const draw = ({ webhooks }) =>
    webhooks.length > 0
      ? webhooks.map((webhook) => webhookCard(webhook, list.reload))
      : emptyState("bolt", "No webhooks", "Add one to tell another system about links and clicks.");
  const list = remote((latest) => api("GET", "/admin/webhooks", { signal: latest }), draw);
  list.reload();
  keepFresh(list, signal);
  const actions = button("New webhook", () => add(list.reload), { kind: "primary", icon: "plus" });
  const about = "Events are signed, and sent again until they are accepted.";
  return page({ title: "Webhooks", about, actions, narrow: true }, list.element);
}
