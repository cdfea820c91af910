/** @import { Action } from "../ui/menu.js" */
import { go, href } from "../core/address.js";
import { api } from "../core/api.js";
import { counted } from "../core/format.js";
import { confirm, formDialog } from "../ui/dialog.js";
import { field, input, verbatim } from "../ui/fields.js";
import { toast } from "../ui/toast.js";

/** @param {string} from */
function transferLinks(from) {
  /** @param {Record<string, string>} values */
  async function action({ to }) {
    const { transferred } = await api("POST", "/admin/transfers", { body: { from, to } });
    if (transferred === 0) toast(`There were no links to move to ${to}.`, { warns: true });
    else toast(`Moved ${counted(transferred, "link")} to ${to}.`);
  }
  const hint = "A user or a team. The statistics move with the links.";
  const recipient = field("New owner", input("to", { ...verbatim, required: true }), { hint });
  formDialog({ title: `Transfer the links of ${from}`, submit: "Transfer", action }, recipient);
}

/**
 * The menu entries that users and teams share, as owners of links.
 * @param {string} owner
 * @returns {Action[]}
 */
export function ownerActions(owner) {
  return [
    { label: "Show links", icon: "link", run: () => go(href("links", { owner })) },
    { label: "Transfer links", icon: "route", run: () => transferLinks(owner) },
  ];
}

/**
 * @param {{ name: string, suspended: boolean }} owner
 * @param {(body: object) => Promise<unknown>} amend
 * @returns {Action}
 */
export function suspension({ name, suspended }, amend) {
  if (suspended)
    return { label: "Unsuspend", icon: "check", run: () => amend({ suspended: false }) };
  const question = {
    title: `Suspend ${name}?`,
    consequence: "All of their links stop working, until you lift the suspension.",
    submit: "Suspend",
    action: () => amend({ suspended: true }),
  };
  return { label: "Suspend", icon: "ban", danger: true, run: () => confirm(question) };
}
