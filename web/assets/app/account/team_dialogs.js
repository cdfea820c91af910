// What both members and admins do to a team. Each takes `done`, to call after a change.
import { api, path, scoped } from "../core/api.js";
import { h } from "../core/dom.js";
import { confirm, dialog, formDialog } from "../ui/dialog.js";
import { field, input, verbatim } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { iconButton, monogram } from "../ui/parts.js";
import { remote } from "../ui/remote.js";

/** @param {string} team */
export const teamRoute = (team) => scoped(path`/teams/${team}`);

/** @param {() => unknown} done */
export function createTeam(done) {
  const action = (/** @type {object} */ body) => api("POST", scoped("/teams"), { body }).then(done);
  const hint = "Letters and digits, with - _ or . inside.";
  const name = field("Name", input("name", { ...verbatim, required: true }), { hint });
  formDialog({ title: "New team", submit: "Create team", action }, name);
}

/**
 * @param {string} team
 * @param {() => unknown} done
 */
export function deleteTeam(team, done) {
  confirm({
    title: `Delete ${team}?`,
    consequence: "Only a team that owns no links can be deleted.",
    submit: "Delete team",
    action: () => api("DELETE", teamRoute(team)).then(done),
  });
}

/**
 * @param {string} team
 * @param {string} user
 */
const memberRoute = (team, user) => teamRoute(team) + path`/members/${user}`;

/**
 * @param {string} team
 * @param {string} user
 * @param {() => unknown} done
 */
export function removeMember(team, user, done) {
  confirm({
    title: `Remove ${user} from ${team}?`,
    consequence: "The team keeps its links, and they will no longer be this member's to manage.",
    submit: "Remove",
    action: () => api("DELETE", memberRoute(team, user)).then(done),
  });
}

/**
 * @param {string} team
 * @param {string} [viewer] A member, who leaves by other means than this list.
 */
export function showMembers(team, viewer) {
  /** @type {(user: string) => HTMLElement} */
  const line = (user) =>
    h(
      "li",
      "row",
      monogram(user),
      h("span", "grow", user),
      user === viewer
        ? h("span", "muted", "You")
        : iconButton(`Remove ${user}`, "close", () => removeMember(team, user, list.reload)),
    );
  const list = remote(
    (signal) => api("GET", teamRoute(team), { signal }),
    ({ members }) =>
      members.length > 0 ? h("ul", "members", members.map(line)) : h("p", "muted", "Nobody yet."),
  );

  /** @param {Record<string, string>} values */
  async function action({ user }) {
    await api("PUT", memberRoute(team, user));
    adding.reset();
    list.reload();
  }
  const name = field("Username", input("user", { ...verbatim, required: true }));
  const adding = form({ submit: "Add member", action }, name);
  dialog(`Members of ${team}`, list.element, adding);
  list.reload();
}
