// Shows the view that the address names, to whoever is signed in.
/** @import { Me } from "./core/types.js" */
import { currentView, followAddress, go, href, userHref } from "./core/address.js";
import { api, Problem } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { administering, onAdminListener } from "./core/place.js";
import { keepSessionOf } from "./session.js";
import { signInPages, signIn } from "./sign_in.js";
import { shell } from "./shell.js";
import { ignoreRepeatedClicks } from "./ui/double_click.js";
import { emptyState, page } from "./ui/parts.js";
import { failure, skeleton } from "./ui/remote.js";
import { views } from "./views.js";

const root = h("div");
document.body.prepend(root);

/** @type {Me | undefined} */
let me;
/** @type {string | undefined} */
let shown;
let visit = new AbortController();

const goHome = () => go(href("links"), { replace: true });

async function signOut() {
  await api("DELETE", "/session", { open: true });
  // A fresh page, so that nothing of this user's stays in memory.
  location.assign((onAdminListener ? href : userHref)("sign-in"));
}

/** @param {HTMLElement} signInPage */
function showSignInPage(signInPage) {
  me = undefined;
  keepSessionOf(undefined);
  fill(root, signInPage);
  signInPage.querySelector("input")?.focus();
}

function notFound() {
  const advice = "Check the address, or choose a page from the menu.";
  return page({ title: "Not found" }, emptyState("search", "There is no such page", advice));
}

/**
 * @param {Me} user
 * @param {AbortSignal} signal
 */
async function contentFor(user, signal) {
  const found = views.find(({ path }) => path === shown);
  if (!found) return notFound();
  const { view } = await found.load().catch(() => {
    throw new Problem({ detail: "the server cannot be reached, or has been upgraded" });
  });
  return signal.aborted ? null : view({ me: user, signal });
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  shown = currentView();
  if (shown === "") return goHome();
  const signInPage = signInPages.get(shown);
  if (signInPage) return showSignInPage(signInPage(goHome));

  const main = h("main", "", h("div", "page", skeleton()));
  const isFirst = !me;
  try {
    const user = me ?? /** @type {Me} */ (await api("GET", "/me", { open: true, signal }));
    if (administering && !onAdminListener && !user.administration?.here) {
      return location.replace(userHref("administration"));
    }
    me = user;
    keepSessionOf(user.name);
    fill(root, shell(user, main, signOut));
    fill(main, await contentFor(user, signal));
    if (!isFirst) main.querySelector("h1")?.focus();
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Problem)) throw error;
    // The address stays as it is, so signing in leads to the view that was asked for.
    if (error.status === 401) return showSignInPage(signIn(show));
    const retry = () => location.reload();
    fill(main, page({ title: "Something went wrong" }, failure(error.message, retry)));
    if (!me) fill(root, main);
  }
}

ignoreRepeatedClicks();
followAddress(() => {
  if (currentView() !== shown) show();
});
