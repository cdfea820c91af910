// Tells an admin the way to administration, where this listener does not serve it.
/** @import { Visit } from "./core/types.js" */
import { adminHref } from "./core/address.js";
import { h } from "./core/dom.js";
import { snippet } from "./ui/copy.js";
import { emptyState, page, section } from "./ui/parts.js";

const isLoopback = (/** @type {string} */ host) => /^(localhost|127\.[\d.]+|\[::1\])$/.test(host);

/** @param {string} url */
const opener = (url, label = `Open ${url}`) => h("p", "", h("a", { href: url }, label));

/** @param {string} address The admin listener's, as HOST:PORT. */
function directions(address) {
  const at = address.lastIndexOf(":");
  const [bound, port] = [address.slice(0, at), address.slice(at + 1)];
  const host = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" }[bound] ?? bound;
  const server = isLoopback(location.hostname) ? "SERVER" : location.hostname;
  const ownSignIn = "It has a sign-in of its own, with the same name and password.";
  return [
    section(
      "On the server itself",
      [`Administration listens at `, h("code", "", address), `. ${ownSignIn}`],
      opener(`http://${host}:${port}/_/admin`),
    ),
    section(
      "From another computer",
      "Leave this command running there. It carries that address over SSH.",
      snippet("the command", `ssh -N -L ${port}:${host}:${port} ${server}`),
      opener(`http://localhost:${port}/_/admin`),
    ),
    section("Without a second address", [
      "Whoever runs the server can turn on the setting ",
      h("code", "", "access.public_admin"),
      ". Administration then opens right here, for any admin who can reach this site.",
    ]),
  ];
}

/** @param {Visit} visit */
export function view({ me: { administration } }) {
  const heading = { title: "Administration", narrow: true };
  if (!administration) {
    return page(heading, emptyState("lock", "This is for admins", "Your account is not one."));
  }
  if (administration.here) return page(heading, opener(adminHref("links"), "Open administration"));
  const about = "Users, abuse reports, bans and domains are managed at a separate address.";
  return page({ ...heading, about }, directions(administration.address));
}
