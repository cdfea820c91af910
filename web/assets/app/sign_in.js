// The ways in: sign-in, set-up, invitation and reset. A one-time token is the address's fragment,
// which browsers do not send to servers or their logs.
/** @import { Child } from "./core/dom.js" */
import { api, beginSession } from "./core/api.js";
import { h } from "./core/dom.js";
import { onAdminListener } from "./core/place.js";
import { brand } from "./ui/brand.js";
import { formDialog } from "./ui/dialog.js";
import { currentPasswordField, field, input, newPasswordField, verbatim } from "./ui/fields.js";
import { form } from "./ui/form.js";

const token = () => location.hash.slice(1);

function usernameField() {
  const rules = { ...verbatim, required: true, autocomplete: "username" };
  return field("Username", input("username", rules));
}

/**
 * @param {string} title
 * @param {string} about
 * @param {...Child} content
 */
function doorway(title, about, ...content) {
  document.title = `${title} · tinyhop`;
  const heading = h("header", "", h("h1", "", title), h("p", "muted", about));
  return h("main", "sign-in-page", brand(), h("div", "card stack", heading, ...content));
}

/** @typedef {(done: () => void) => HTMLElement} SignInPage */

/** @type {SignInPage} */
export function signIn(done) {
  const action = (/** @type {Record<string, string>} */ { username, password }) =>
    beginSession(username, password).then(done);
  const fields = [usernameField(), currentPasswordField("Password", "password")];
  return doorway(
    "Sign in",
    onAdminListener ? "This address is for admins." : "Your links and their statistics are inside.",
    form({ submit: "Sign in", action }, fields),
    h("p", "hint", "Forgot your password? An admin can give you a link to reset it."),
  );
}

/**
 * A view that trades a one-time token for a session.
 * @param {{ title: string, about: string, submit: string, asksName: boolean }} words
 * @param {(body: Record<string, string>) => Promise<unknown>} redeem
 * @returns {SignInPage}
 */
function redemption({ title, about, submit, asksName }, redeem) {
  return (done) => {
    if (!token()) return doorway("This link is incomplete", "Copy all of it, past the # sign.");
    const action = (/** @type {Record<string, string>} */ values) =>
      redeem({ ...values, token: token() }).then(done);
    const fields = [asksName && usernameField(), newPasswordField("Password", "password")];
    return doorway(title, about, form({ submit, action }, fields));
  };
}

/** @type {Map<string, SignInPage>} */
export const signInPages = new Map([
  ["sign-in", signIn],
  [
    "setup",
    redemption(
      {
        title: "Welcome to tinyhop",
        about: "Create the first account. It will be an admin.",
        submit: "Create admin",
        asksName: true,
      },
      (body) => api("POST", "/setup", { body, open: true }),
    ),
  ],
  [
    "invite",
    redemption(
      {
        title: "You are invited",
        about: "Choose a name and a password.",
        submit: "Create account",
        asksName: true,
      },
      async (body) => {
        const user = await api("POST", "/invitations/redeem", { body, open: true });
        await beginSession(user.name, body.password);
      },
    ),
  ],
  [
    "reset",
    redemption(
      {
        title: "Choose a new password",
        about: "You will be signed out everywhere else.",
        submit: "Set password",
        asksName: false,
      },
      async (body) => {
        const { username } = await api("POST", "/resets/redeem", { body, open: true });
        await beginSession(username, body.password);
      },
    ),
  ],
]);

/**
 * Asks for the password on top of the view, so that nothing typed there is lost.
 * @param {string} username
 * @returns {Promise<boolean>} Whether the user is signed in again.
 */
export function signInAgain(username) {
  return new Promise((resolve) => {
    const action = (/** @type {Record<string, string>} */ { password }) =>
      beginSession(username, password).then(() => resolve(true));
    formDialog(
      { title: "Your session has ended", submit: "Sign in", action },
      h("p", "muted", `Sign in again as ${username} to carry on where you were.`),
      currentPasswordField("Password", "password"),
    ).addEventListener("close", () => resolve(false));
  });
}
