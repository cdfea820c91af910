// Keeps a tab's requests its own user's, though the browser's session can end, or become someone
// else's in another tab.
import { actAs, api, beginSession, whenSessionIsLost } from "./core/api.js";
import { h } from "./core/dom.js";
import { formDialog } from "./ui/dialog.js";
import { currentPasswordField } from "./ui/fields.js";
import { attempt } from "./ui/toast.js";

/** @type {string | undefined} */
let username;
/** @type {Promise<boolean> | undefined} */
let renewal;

/** @returns {Promise<string | undefined>} */
function whoHasTheSession() {
  return api("GET", "/me", { open: true }).then(
    ({ name }) => name,
    () => undefined,
  );
}

/**
 * Asks for the password on top of the view, so that nothing typed there is lost.
 * @param {string} name
 * @param {string} [successor] Whose the session now is.
 * @returns {Promise<boolean>} Whether the user is signed in again.
 */
function signInAgain(name, successor) {
  const words = successor
    ? { title: `This browser is now signed in as ${successor}`, cancel: "Switch user" }
    : { title: "Your session has ended" };
  return new Promise((resolve) => {
    const action = (/** @type {Record<string, string>} */ { password }) =>
      beginSession(name, password).then(() => resolve(true));
    formDialog(
      { ...words, submit: "Sign in", action },
      h("p", "muted", `Sign in again as ${name} to carry on where you were.`),
      currentPasswordField("Password", "password"),
    ).addEventListener("close", () => resolve(false));
  });
}

/** @param {string} [successor] */
async function renew(successor) {
  if (!username) return false;
  const renewed = await (renewal ??= signInAgain(username, successor));
  renewal = undefined;
  // A session from before its user became an admin is refused only by the admins' routes.
  if (!renewed && (await whoHasTheSession()) !== username) location.reload();
  return renewed;
}

async function noticeAnotherUser() {
  if (document.hidden || !username || renewal) return;
  const holder = await whoHasTheSession();
  if (holder && holder !== username) renew(holder);
}

/**
 * A browser says little or nothing when a download is refused, so the session is tried first.
 * @param {MouseEvent} event
 */
function checkBeforeDownload(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || !link.hasAttribute("download") || !link.href.startsWith(location.origin)) return;
  event.preventDefault();
  const { href, download } = link;
  attempt(() => api("GET", "/me").then(() => h("a", { href, download }).click()));
}

/** @param {string | undefined} name Whom this tab shows, if anyone. */
export function keepSessionOf(name) {
  actAs((username = name));
}

whenSessionIsLost(async (isAnothers) => renew(isAnothers ? await whoHasTheSession() : undefined));
document.addEventListener("visibilitychange", noticeAnotherUser);
addEventListener("click", checkBeforeDownload);
