/** @import { Domain, Visit } from "../core/types.js" */
import { go, href } from "../core/address.js";
import { api, path } from "../core/api.js";
import { h } from "../core/dom.js";
import { changes, formSaver } from "../core/versions.js";
import { targetLink } from "../links/target.js";
import { confirm, formDialog } from "../ui/dialog.js";
import { field, input, urlInput, verbatim } from "../ui/fields.js";
import { menuButton } from "../ui/menu.js";
import { badge, button, page, table } from "../ui/parts.js";
import { keepFresh, remote } from "../ui/remote.js";
import { toast } from "../ui/toast.js";
import { certificateBadge } from "./certificate.js";
import { setupLabel, showSetup } from "./domain_setup.js";
import { loadDomain } from "./load_domain.js";

/** @param {Partial<Domain>} domain */
function redirectFields({ root_url, not_found_url }) {
  return [
    field("Its root leads to", urlInput("root_url", root_url), {
      hint: "If empty, the home page.",
    }),
    field("Unknown codes lead to", urlInput("not_found_url", not_found_url), {
      hint: "If empty, a page that says so.",
    }),
  ];
}

/** @param {Record<string, string>} values */
const bodyOf = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, text]) => [name, text || null]));

/** @param {() => unknown} done */
function addDomain(done) {
  /** @param {Record<string, string>} values */
  async function action(values) {
    showSetup(await api("POST", "/admin/domains", { body: bodyOf(values) }), done);
    done();
  }
  const name = input("name", { ...verbatim, required: true, placeholder: "go.example.com" });
  formDialog(
    { title: "New domain", submit: "Add domain", action },
    field("Domain", name, { hint: "The DNS record to set is shown next." }),
    redirectFields({}),
  );
}

const routeOf = (/** @type {string} */ name) => path`/admin/domains/${name}`;

/**
 * Fetches the domain first, as the one on the page may be hours old.
 * @param {string} name
 * @param {() => unknown} done
 */
async function editDomain(name, done) {
  const load = () => loadDomain(name);
  const patch = (/** @type {object} */ body) => api("PATCH", routeOf(name), { body });
  const domain = await load();
  const save = formSaver({ load, patch }, domain);
  /** @param {Record<string, string>} values */
  async function action(values) {
    const { changed } = await save(changes(domain, bodyOf(values)));
    toast(changed ? "Saved." : "Nothing was changed.");
    done();
  }
  formDialog({ title: name, submit: "Save", action }, redirectFields(domain));
}

/**
 * @param {Domain} domain
 * @param {() => unknown} done
 */
function domainMenu(domain, done) {
  const { name, is_default } = domain;
  const removal = {
    title: `Remove ${name}?`,
    consequence: "Only a domain whose links are all deleted can be removed.",
    submit: "Remove domain",
    action: () => api("DELETE", routeOf(name)).then(done),
  };
  const setup = setupLabel(domain);
  return menuButton(`Actions for ${name}`, [
    setup !== "" && { label: setup, icon: "globe", run: () => showSetup(domain, done) },
    { label: "Edit", icon: "edit", run: () => editDomain(name, done) },
    { label: "Show links", icon: "link", run: () => go(href("links", { domain: name })) },
    !is_default && { label: "Remove", icon: "trash", danger: true, run: () => confirm(removal) },
  ]);
}

/**
 * @param {string | null} url
 * @param {boolean} isBanned
 * @param {string} otherwise
 */
function redirect(url, isBanned, otherwise) {
  if (!url) return h("span", "muted", otherwise);
  return [targetLink(url), isBanned && badge("Banned", "danger")];
}

/**
 * @param {Domain[]} domains
 * @param {() => unknown} done
 */
function domainTable(domains, done) {
  /** @type {Parameters<typeof table<Domain>>[1]} */
  const columns = [
    [
      "Domain",
      ({ name, is_default }) => [h("strong", "", name), is_default && badge("Default", "accent")],
    ],
    ["Root", (one) => redirect(one.root_url, one.root_url_banned, "Home page")],
    ["Not found", (one) => redirect(one.not_found_url, one.not_found_url_banned, "Error page")],
  ];
  if (domains.some(({ certificate }) => certificate)) {
    columns.push(["Certificate", (one) => one.certificate && certificateBadge(one.certificate)]);
  }
  return table(domains, [...columns, ["", (domain) => domainMenu(domain, done)]]);
}

/** @param {Visit} visit */
export function view({ signal }) {
  /** @type {(found: { domains: Domain[] }) => HTMLElement} */
  const draw = ({ domains }) => domainTable(domains, list.reload);
  const list = remote((latest) => api("GET", "/admin/domains", { signal: latest }), draw);
  list.reload();
  keepFresh(list, signal);
  const actions = button("New domain", () => addDomain(list.reload), {
    kind: "primary",
    icon: "plus",
  });
  return page({ title: "Domains", about: "Each has codes of its own.", actions }, list.element);
}
