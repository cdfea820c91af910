// Shows the view that the address names, to whoever is signed in.
/** @import { Me } from "./core/types.js" */
import { currentView, followAddress, go, href } from "./core/address.js";
import { api, Problem, whenSessionEnds } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { signInPages, signIn, signInAgain } from "./sign_in.js";
import { shell } from "./shell.js";
import { emptyState, page } from "./ui/parts.js";
import { failure, skeleton } from "./ui/remote.js";
import { views } from "./views.js";

const root = h("div");
document.body.prepend(root);

/** @type {Me | undefined} */
let me;
/** @type {Promise<boolean> | undefined} */
let renewal;
/** @type {string | undefined} */
let shown;
let visit = new AbortController();

const goHome = () => go(href("links"), { replace: true });

async function signOut() {
  await api("DELETE", "/session");
  // A fresh page, so that nothing of this user's stays in memory.
  location.assign(href("sign-in"));
}

/** @param {HTMLElement} signInPage */
function showSignInPage(signInPage) {
  me = undefined;
  fill(root, signInPage);
  signInPage.querySelector("input")?.focus();
}

function notFound() {
  const advice = shown?.startsWith("admin")
    ? "Administration is served at another address: the setting server.admin_listen."
    : "Check the address, or choose a page from the menu.";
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
    me = user;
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

whenSessionEnds(async () => {
  if (!me) return false;
  const renewed = await (renewal ??= signInAgain(me.name));
  renewal = undefined;
  if (!renewed) location.reload();
  return renewed;
});

followAddress(() => {
  if (currentView() !== shown) show();
});
