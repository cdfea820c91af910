import { api, path } from "../core/api.js";
import { h } from "../core/dom.js";
import { shortBase } from "../core/place.js";
import { snippet } from "../ui/copy.js";
import { confirm, formDialog, revealOnce } from "../ui/dialog.js";
import { checkbox, field, input } from "../ui/fields.js";
import { badge, button, date, emptyState, page, table } from "../ui/parts.js";
import { remote } from "../ui/remote.js";

/**
 * @typedef {{ id: number, name: string | null, hint: string, read_only: boolean,
 *   created_at: string }} Key
 */

/** @param {Key & { key: string }} issued */
function reveal({ key, read_only }) {
  const command = [
    `curl ${shortBase}/api/v1/links`,
    `-H 'Authorization: Bearer ${key}'`,
    ...(read_only ? [] : ["--data-urlencode 'url=https://example.com/'"]),
  ];
  revealOnce(
    { title: "Your new API key", name: "the key", secret: key, advice: "Keep it like a password." },
    h("h3", "", "Try it"),
    snippet("the command", command.join(" \\\n  ")),
  );
}

/** @param {() => unknown} done */
function createKey(done) {
  /** @param {Record<string, string>} values */
  async function action({ name, read_only }) {
    const body = { name: name || undefined, read_only: Boolean(read_only) };
    reveal(await api("POST", "/keys", { body }));
    done();
  }
  formDialog(
    { title: "New API key", submit: "Create key", action },
    field("Name", input("name", { autocomplete: "off" }), { hint: "Where you will use it." }),
    checkbox(
      "Read-only",
      input("read_only"),
      "It can see links and statistics, but change nothing.",
    ),
  );
}

/**
 * @param {Key} key
 * @param {() => unknown} done
 */
function revokeButton(key, done) {
  const name = key.name ?? key.hint;
  const ask = () =>
    confirm({
      title: `Revoke ${name}?`,
      consequence: "Whatever uses this key stops working. The links that it made stay.",
      submit: "Revoke",
      action: () => api("DELETE", path`/keys/${key.id}`).then(done),
    });
  return button("Revoke", ask, { kind: "small danger", "aria-label": `Revoke ${name}` });
}

export function view() {
  /** @type {(found: { keys: Key[] }) => HTMLElement} */
  const draw = ({ keys }) =>
    keys.length === 0
      ? emptyState("key", "No API keys yet", "Create one to shorten links from a script or an app.")
      : table(keys, [
          ["Name", (key) => h("strong", "", key.name ?? "Unnamed")],
          ["Key", (key) => h("code", "", `${key.hint}…`)],
          ["Access", (key) => (key.read_only ? badge("Read-only") : badge("Full", "accent"))],
          ["Created", (key) => date(key.created_at)],
          ["", (key) => revokeButton(key, list.reload)],
        ]);
  const list = remote((signal) => api("GET", "/keys", { signal }), draw);
  list.reload();
  const create = button("New key", () => createKey(list.reload), { kind: "primary", icon: "plus" });
  const about = "A key acts as you, until you revoke it.";
  return page({ title: "API keys", about, actions: create, narrow: true }, list.element);
}
