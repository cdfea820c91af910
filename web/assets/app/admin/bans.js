/** @import { Visit } from "../core/types.js" */
/** @import { Choices } from "../ui/fields.js" */
import { api, path } from "../core/api.js";
import { h } from "../core/dom.js";
import { number } from "../core/format.js";
import { dialog, formDialog } from "../ui/dialog.js";
import { fileDrop } from "../ui/files.js";
import { searchFilter } from "../ui/filters.js";
import { field, input, select, verbatim } from "../ui/fields.js";
import { pagedList } from "../ui/paged_list.js";
import { button, date, emptyState, figures, page, table } from "../ui/parts.js";
import { remote } from "../ui/remote.js";
import { attempt, toast } from "../ui/toast.js";

/** @typedef {{ host: string, reason: string | null, created_at: string }} Ban */
/**
 * @typedef {{ added: number, already_banned: number, refused: number,
 *   problems: { line: number, detail: string }[] }} Tally
 */

/**
 * Of several suspects none is chosen beforehand, as some may be innocent.
 * @param {Choices} suspects
 */
function hostControl(suspects) {
  if (suspects.length < 2) {
    return input("host", { ...verbatim, required: true, value: suspects.at(0)?.[0] });
  }
  const choice = select("host", [["", "Choose one of the link's hosts"], ...suspects]);
  choice.required = true;
  return choice;
}

/**
 * @param {() => unknown} done
 * @param {Choices} [suspects]
 */
export function banHost(done, suspects = []) {
  /** @param {Record<string, string>} values */
  function action({ host, reason }) {
    const body = { host: host.trim(), reason: reason.trim() || null };
    return api("POST", "/admin/bans", { body }).then(done);
  }
  const hint = "Links to it and to its subdomains stop at once, and no new ones can be made.";
  formDialog(
    { title: "Ban a host", submit: "Ban", danger: true, action },
    field("Host", hostControl(suspects), { hint }),
    field("Reason", input("reason", { autocomplete: "off" })),
  );
}

/** @param {Tally} tally */
function drawTally({ added, already_banned, refused, problems }) {
  return [
    figures({ Added: number(added), Known: number(already_banned), Refused: number(refused) }),
    problems.length > 0 &&
      table(problems, [
        ["Line", ({ line }) => String(line)],
        ["Why it was refused", ({ detail }) => detail],
      ]),
  ];
}

/** @param {() => unknown} done */
function loadBlocklist(done) {
  const hint = "Drop a list of domains, a hosts file or a list of ||host^ filters.";
  const drop = fileDrop("Choose a blocklist", hint, (file) => {
    const options = {
      query: { reason: file.name },
      body: new Blob([file], { type: "text/plain" }),
    };
    const outcome = remote(() => api("POST", "/admin/bans/load", options), drawTally);
    drop.replaceWith(outcome.element);
    outcome.reload().then(done);
  });
  dialog("Load a blocklist", drop);
}

/**
 * @param {Ban} ban
 * @param {() => unknown} done
 */
function liftButton({ host, reason }, done) {
  async function lift() {
    /** @type {{ bans: Ban[] }} */
    const { bans } = await api("GET", "/admin/bans", { query: { covering: host } });
    const wider = bans.find((ban) => ban.host !== host);
    await api("DELETE", path`/admin/bans/${host}`);
    const undo = () => api("POST", "/admin/bans", { body: { host, reason } }).then(done);
    const outcome = wider ? `is still banned, as part of ${wider.host}` : "is no longer banned";
    toast(`${host} ${outcome}.`, { undo, warns: Boolean(wider) });
    done();
  }
  const attributes = { kind: "small", "aria-label": `Lift the ban on ${host}` };
  return button("Lift", () => attempt(lift), attributes);
}

/** @param {Visit} visit */
export function view({ signal }) {
  /** @type {(bans: Ban[]) => HTMLElement} */
  const draw = (bans) =>
    table(bans, [
      ["Host", (ban) => h("strong", "", ban.host)],
      ["Reason", (ban) => ban.reason],
      ["Since", (ban) => date(ban.created_at)],
      ["", (ban) => liftButton(ban, list.reload)],
    ]);
  const empty = () => emptyState("ban", "No bans", "Ban a host, or load a whole blocklist.");
  const list = pagedList({
    route: "/admin/bans",
    key: "bans",
    filters: ["q"],
    draw,
    empty,
    signal,
  });
  const actions = [
    button("Load a blocklist", () => loadBlocklist(list.reload), { icon: "upload" }),
    button("Ban a host", () => banHost(list.reload), { kind: "primary", icon: "plus" }),
  ];
  return page(
    { title: "Bans", about: "No link may lead to these hosts.", actions },
    h("div", "toolbar", searchFilter("q", "Search hosts", signal)),
    list.element,
  );
}
