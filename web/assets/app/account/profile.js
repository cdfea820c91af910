/** @import { Visit } from "../core/types.js" */
import { api, beginSession } from "../core/api.js";
import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { currentPasswordField, newPasswordField } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { badge, monogram, page, section } from "../ui/parts.js";
import { toast } from "../ui/toast.js";

/** @param {Visit} visit */
export function view({ me }) {
  /** @param {Record<string, string>} body */
  async function action(body) {
    await api("PUT", "/me/password", { body });
    // The change has ended every session, this one included.
    await beginSession(me.name, body.new_password);
    password.reset();
    toast("Your password is changed.");
  }

  const password = form(
    { submit: "Change password", action },
    h("input", { value: me.name, autocomplete: "username", hidden: true }),
    h(
      "div",
      "pair",
      currentPasswordField("Current password", "current_password"),
      newPasswordField("New password", "new_password"),
    ),
  );
  const words = h("div", "", h("h2", "", me.name), h("p", "muted", `Since ${day(me.created_at)}`));
  return page(
    { title: "Profile", narrow: true },
    h(
      "section",
      "card row identity",
      monogram(me.name),
      words,
      me.admin && badge("Admin", "accent"),
    ),
    section(
      "Password",
      "Changing it signs out your other browsers. API keys keep working.",
      password,
    ),
  );
}
