// The first click of two may redraw a list, or close a menu or a dialog. The second would then act
// on whatever has come to lie under the pointer, so it is dropped, whichever control it reaches.

const doubleTap = { ms: 400, pixels: 24 };

export function ignoreRepeatedClicks() {
  let isTouch = false;
  /** @type {MouseEvent | undefined} */
  let last;

  /** Not every phone counts taps in `detail`. For a key it is 0. */
  function isRepeat(/** @type {MouseEvent} */ click) {
    if (click.detail !== 1) return click.detail > 1;
    const before = last;
    last = click;
    if (!isTouch || !before || click.timeStamp - before.timeStamp > doubleTap.ms) return false;
    return Math.hypot(click.x - before.x, click.y - before.y) < doubleTap.pixels;
  }

  /** @type {(event: Event, repeats: boolean) => void} */
  function drop(event, repeats) {
    if (!repeats || !(event.target instanceof Element && event.target.closest("a, button"))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  const first = { capture: true };
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), first);
  addEventListener("click", (event) => drop(event, isRepeat(event)), first);
  addEventListener("keydown", (event) => drop(event, event.repeat && event.key === "Enter"), first);
}
