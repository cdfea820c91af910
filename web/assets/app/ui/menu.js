/** @import { IconName } from "./icons.js" */
import { h } from "../core/dom.js";
import { icon } from "./icons.js";
import { iconButton, oneAtATime } from "./parts.js";
import { attempt } from "./toast.js";

/** @typedef {{ label: string, icon: IconName, run: () => unknown, danger?: boolean }} Action */

/**
 * Under its button, or above it if there is no room.
 * @param {HTMLElement} menu
 * @param {HTMLElement} opener
 */
function place(menu, opener) {
  const { top, bottom, right } = opener.getBoundingClientRect();
  const fitsBelow = bottom + menu.offsetHeight < innerHeight;
  menu.style.top = `${scrollY + (fitsBelow ? bottom : Math.max(0, top - menu.offsetHeight))}px`;
  menu.style.right = `${document.documentElement.clientWidth - right}px`;
}

/**
 * A button that opens a list of actions. Those that are false are left out.
 * @param {string} label
 * @param {(Action | false)[]} actions
 */
export function menuButton(label, actions) {
  const items = actions.filter((action) => action !== false).map(item);
  const menu = h("div", { class: "menu", role: "menu", popover: "auto", onkeydown }, items);
  const opener = iconButton(label, "more", toggle, { "aria-haspopup": "menu" });
  // So that a click on the button does not first count as a click outside the menu.
  opener.popoverTargetElement = menu;
  opener.addEventListener("click", (event) => event.preventDefault());

  function toggle() {
    if (!menu.togglePopover()) return;
    place(menu, opener);
    items[0].focus();
  }

  function close() {
    menu.hidePopover();
    opener.focus();
  }

  /** @param {Action} action */
  function item({ label: text, icon: name, run, danger }) {
    const onclick = () => (close(), oneAtATime(opener, () => attempt(run)));
    const attributes = { role: "menuitem", tabindex: -1, class: danger && "danger", onclick };
    return h("button", attributes, icon(name), text);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Tab") close();
    const at = items.findIndex((each) => each === document.activeElement);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    items.at(to % items.length)?.focus();
  }

  return h("div", "menu-holder", opener, menu);
}
