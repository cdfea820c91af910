import { h } from "../core/dom.js";
import { base, administering } from "../core/place.js";
import { badge } from "./parts.js";

export function brand() {
  const logo = new URL("../../favicon.svg", import.meta.url).href;
  return h(
    "a",
    { class: "brand", href: `${base}/` },
    h("img", { src: logo, alt: "", width: 26, height: 26 }),
    "tinyhop",
    administering && badge("Admin", "accent"),
  );
}
