/** @import { Child } from "../core/dom.js" */
import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { button, emptyState } from "./parts.js";

export function skeleton() {
  const bars = [1, 2, 3].map(() => h("div"));
  return h("div", { class: "skeleton", role: "status", "aria-label": "Loading" }, bars);
}

/**
 * @param {string} cause
 * @param {() => unknown} retry
 */
export function failure(cause, retry, title = "This could not be loaded") {
  const again = button("Try again", retry);
  const element = emptyState("alert", title, sentence(cause), again);
  element.role = "alert";
  return element;
}

/**
 * Redraws, and hands the focus to the new control of the same name, or else to the container. A name
 * that several rows shared may now be the next row's, which a second Enter would then act on.
 * @param {HTMLElement} container
 * @param {Child} content
 */
function redraw(container, content) {
  const nameOf = (/** @type {Element} */ control) => control.ariaLabel ?? control.textContent;
  const focused = container.querySelector(":focus");
  if (!focused) return fill(container, content);
  const namesakes = () =>
    [...container.querySelectorAll(focused.localName)].filter(
      (control) => nameOf(control) === nameOf(focused),
    );
  const wasUnique = namesakes().length === 1;
  fill(container, content);
  const twin = wasUnique && namesakes()[0];
  (twin instanceof HTMLElement ? twin : container).focus({ preventScroll: true });
}

/**
 * Content from the server, with its loading and error states. Nothing is fetched until `reload`,
 * and only the latest request is ever drawn.
 * @template Data
 * @param {(signal: AbortSignal) => Promise<Data>} load
 * @param {(data: Data) => Child} draw
 * @param {string} [failureTitle]
 */
export function remote(load, draw, failureTitle) {
  const element = h("div", { class: "remote stack", tabindex: -1 }, skeleton());
  /** @type {AbortController | undefined} */
  let pending;
  let drawn = "";

  /** @param {boolean} quietly */
  async function update(quietly) {
    pending?.abort();
    const { signal } = (pending = new AbortController());
    element.ariaBusy = String(!quietly);
    try {
      const data = await load(signal);
      const text = JSON.stringify(data);
      if (signal.aborted || (quietly && text === drawn)) return;
      drawn = text;
      redraw(element, draw(data));
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Problem)) throw error;
      drawn = "";
      redraw(element, failure(error.message, reload, failureTitle));
    } finally {
      if (!signal.aborted) {
        pending = undefined;
        element.ariaBusy = "false";
      }
    }
  }

  const reload = () => update(false);
  /** Like `reload`, but shows nothing unless there is news, and gives way to a request under way. */
  const refresh = () => pending ?? update(true);
  return { element, reload, refresh };
}

/**
 * Refreshes content for as long as the tab is in view.
 * @param {{ refresh: () => unknown }} content
 * @param {AbortSignal} until
 */
export function keepFresh(content, until, everyMs = 5000) {
  const timer = setInterval(() => document.hidden || content.refresh(), everyMs);
  until.addEventListener("abort", () => clearInterval(timer));
}
