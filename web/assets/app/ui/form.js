// Forms that show a refusal beside the field that it names.
/** @import { Child } from "../core/dom.js" */
/** @import { Control } from "./fields.js" */
import { Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { lacksSubject } from "../core/wording.js";

/**
 * @param {Control} control
 * @param {string} message
 */
function blame(control, message) {
  const note = document.getElementById(`${control.id}-error`);
  if (note) note.textContent = message;
  control.ariaInvalid = "true";
  control.closest("details")?.setAttribute("open", "");
  control.focus();
}

/**
 * @param {Control[]} controls
 * @param {HTMLElement} notice For a problem that is about none of them.
 * @param {Problem} problem
 */
function explain(controls, notice, { field: name, message, reason }) {
  const control = controls.find((each) => each.name === name);
  if (control) return blame(control, sentence(lacksSubject(reason) ? `this ${reason}` : reason));
  notice.textContent = sentence(message);
  notice.scrollIntoView({ block: "nearest" });
}

/**
 * Copying and phones' keyboards add spaces to names and codes. In a password they count.
 * @param {Control} control
 */
function trim(control) {
  if (!(control instanceof HTMLInputElement) || control.type !== "text") return;
  if (control.name === "password" || control.value === control.defaultValue) return;
  control.value = control.value.trim();
}

/**
 * @typedef {object} Submission
 * @property {string} submit The button's label.
 * @property {(values: Record<string, string>) => unknown} action May throw a Problem.
 * @property {boolean} [danger]
 * @property {Child} [beside] Goes before the button.
 */

/**
 * @param {Submission} submission
 * @param {...Child} content
 */
export function form({ submit, action, danger, beside }, ...content) {
  const notice = h("p", { class: "notice danger", role: "alert" });
  const send = h("button", danger ? "button primary danger" : "button primary", submit);
  const element = h(
    "form",
    { class: "form", novalidate: true, onsubmit },
    h("div", "stack", ...content, notice),
    h("footer", "row", beside, send),
  );

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (send.ariaBusy) return;
    const controls = /** @type {Control[]} */ ([...element.querySelectorAll(".field [name]")]);
    for (const control of controls) control.ariaInvalid = null;
    for (const note of [notice, ...element.querySelectorAll(".error")]) note.textContent = "";
    controls.forEach(trim);
    const invalid = controls.find((control) => !control.checkValidity());
    if (invalid) return blame(invalid, invalid.validationMessage);

    send.ariaBusy = "true";
    try {
      const values = [...new FormData(element)].map(([name, value]) => [name, String(value)]);
      await action(Object.fromEntries(values));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      explain(controls, notice, error);
    } finally {
      send.ariaBusy = null;
    }
  }
  return element;
}
