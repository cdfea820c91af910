import { Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { icon } from "./icons.js";
import { button, iconButton } from "./parts.js";

const seconds = { plain: 4, withUndo: 15 };
const region = h("div", { class: "toasts", role: "status", "aria-atomic": "false" });
document.body.append(region);

/**
 * Says how something went, in place of the last such message, unless that offers Undo. A failure or
 * a warning stays until dismissed. Anything stays while it has the pointer or the focus, and Undo
 * while a dialog covers it.
 * @param {string} message
 * @param {{ failed?: boolean, warns?: boolean, undo?: () => Promise<unknown> }} [options]
 */
export function toast(message, { failed = false, warns = false, undo } = {}) {
  /** @type {() => void} */
  const dismiss = () => element.remove();
  const element = h(
    "div",
    "toast",
    icon(failed || warns ? "alert" : "check"),
    h("span", "", message),
    undo && button("Undo", () => (dismiss(), attempt(undo))),
    iconButton("Dismiss", "close", dismiss),
  );
  element.classList.toggle("failed", failed);
  element.classList.toggle("warns", warns);
  element.classList.toggle("undoable", Boolean(undo));
  region.querySelector(".toast:not(.undoable)")?.remove();
  region.prepend(element);

  const isWanted = () =>
    element.matches(":hover, :focus-within") || (undo && document.querySelector("dialog[open]"));
  const wait = () => setTimeout(expire, 1000 * (undo ? seconds.withUndo : seconds.plain));
  const expire = () => (isWanted() ? wait() : dismiss());
  if (!failed && !warns) wait();
}

/**
 * Runs an action that has no form to show its refusal in.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    toast(sentence(error.message), { failed: true });
  }
}
