/** @import { Child } from "../core/dom.js" */
/** @import { Submission } from "./form.js" */
import { holdView } from "../core/address.js";
import { h, newId } from "../core/dom.js";
import { snippet } from "./copy.js";
import { form } from "./form.js";
import { button, iconButton } from "./parts.js";
import { attempt } from "./toast.js";

/**
 * Opens a modal dialog, which leaves the page when it closes.
 * @param {string} title
 * @param {Child} content
 */
function open(title, content) {
  const id = newId();
  const close = iconButton("Close", "close", () => element.close());
  const element = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => element.remove() },
    h("header", "", h("h2", { id }, title), close),
    content,
  );
  document.body.append(element);
  element.showModal();
  element.querySelector("input")?.focus();
  return element;
}

/**
 * @param {string} title
 * @param {...Child} content
 */
export const dialog = (title, ...content) => open(title, h("div", "stack", ...content));

/**
 * Escape also closes lists and pickers, and Back is a swipe away, so neither discards what was
 * entered without a warning.
 * @param {HTMLDialogElement} element
 */
function guardTyping(element) {
  const warning = h("p", { class: "notice warning", role: "status" });
  /** @type {(() => void) | undefined} */
  let release;

  /** @param {string} repeat */
  function warnOrClose(repeat) {
    const words = `${repeat} again to discard what you entered.`;
    if (warning.isConnected && warning.textContent === words) return element.close();
    warning.textContent = words;
    element.querySelector("form > .stack")?.append(warning);
    warning.scrollIntoView({ block: "nearest" });
  }

  element.addEventListener("input", () => {
    if (element.open) release ??= holdView(() => warnOrClose("Go back"));
    warning.remove();
  });
  element.addEventListener("cancel", (event) => {
    if (event.target !== element || !release) return;
    event.preventDefault();
    // A phone's Back button closes a dialog as Escape does.
    warnOrClose(matchMedia("(pointer: coarse)").matches ? "Go back" : "Press Escape");
  });
  element.addEventListener("submit", () => warning.remove());
  element.addEventListener("close", () => release?.());
}

/**
 * Closes once the action has succeeded.
 * @param {Submission & { title: string, cancel?: string }} submission
 * @param {...Child} content
 */
export function formDialog({ title, action, cancel = "Cancel", ...rest }, ...content) {
  /** @param {Record<string, string>} values */
  async function actAndClose(values) {
    try {
      await action(values);
    } catch (error) {
      if (element.open) throw error;
      // Closed while the request was under way, so the form can no longer show the refusal.
      await attempt(() => Promise.reject(error));
    }
    element.close();
  }
  const beside = button(cancel, () => element.close());
  const element = open(title, form({ ...rest, beside, action: actAndClose }, ...content));
  guardTyping(element);
  return element;
}

/**
 * Asks before something that is drastic or cannot be undone.
 * @param {{ title: string, consequence: string, submit: string, action: () => unknown }} question
 */
export function confirm({ consequence, ...submission }) {
  formDialog({ ...submission, danger: true }, h("p", "muted", consequence));
}

/**
 * Shows something that the server will not give again.
 * @param {{ title: string, name: string, secret: string, advice: string }} what
 * @param {...Child} more
 */
export function revealOnce({ title, name, secret, advice }, ...more) {
  const warning = h("p", "notice warning", `This is shown only once. ${advice}`);
  dialog(title, warning, snippet(name, secret), ...more);
}
