import { api } from "../core/api.js";
import { administering } from "../core/place.js";
import { chipInput } from "../ui/chip_input.js";

/**
 * The user's tags, to suggest. Any can still be typed, so a failure is not worth reporting.
 * @returns {Promise<string[]>}
 */
export async function knownTags() {
  if (administering) return [];
  return api("GET", "/tags").then(
    ({ tags }) => tags,
    () => [],
  );
}

/** @param {string[]} initial */
export function tagInput(initial) {
  const hint = "Separate them with commas.";
  const { element, read, suggest } = chipInput({ label: "Tags", name: "tags", hint, initial });
  knownTags().then(suggest);
  return { element, read: () => ({ tags: read() }) };
}
