// Changes to what someone else may be changing too: links and domains, which have a `version`.
import { Problem } from "./api.js";
import { labelOf } from "./wording.js";

/** @typedef {Record<string, unknown>} Fields */
/**
 * @template Stored
 * @typedef {{ load: () => Promise<Stored>, patch: (body: Fields) => Promise<Stored> }} Resource
 */

const mostAttempts = 3;
const longestQuotation = 200;

/** @type {(one: unknown, other: unknown) => boolean} */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * The fields of `after` that differ.
 * @param {Fields} before
 * @param {Fields} after
 */
export function changes(before, after) {
  return Object.fromEntries(
    Object.entries(after).filter(([name, value]) => !same(before[name], value)),
  );
}

/**
 * Sends the changes that `changesTo` wants made to a version, and asks it again if that version
 * proves to be old.
 * @template {{ version: number }} Stored
 * @param {Resource<Stored>} resource
 * @param {Stored} known
 * @param {(stored: Stored) => Fields} changesTo
 */
export async function amend(resource, known, changesTo) {
  for (let attempt = 1, stored = known; ; ++attempt) {
    const body = changesTo(stored);
    if (Object.keys(body).length === 0) return { saved: stored, changed: false };
    try {
      const saved = await resource.patch({ ...body, version: stored.version });
      return { saved, changed: saved.version !== stored.version };
    } catch (error) {
      if (!(error instanceof Problem && error.field === "version")) throw error;
      if (attempt === mostAttempts) {
        throw new Problem({ detail: "someone else keeps changing this; try again" });
      }
    }
    stored = await resource.load();
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function describe(name, value) {
  if (value === null) return `${labelOf(name)}, now empty`;
  const isShort = typeof value === "string" && value.length <= longestQuotation;
  return isShort && !name.endsWith("_at") ? `${labelOf(name)}, now “${value}”` : labelOf(name);
}

/**
 * Gives the function that saves a form which was filled from `opened`. What someone else has since
 * done to other fields is kept. If they changed one of the same fields, the user is told once, and
 * saving again replaces it.
 * @template {{ version: number }} Stored
 * @param {Resource<Stored>} resource
 * @param {Stored} opened
 * @param {(typed: Fields, stored: Stored) => Fields} [merged] Settles the fields in which both
 *   people's changes can stand.
 */
export function formSaver(resource, opened, merged = () => ({})) {
  let seen = opened;
  return (/** @type {Fields} */ typed) =>
    amend(resource, seen, (stored) => {
      const settled = merged(typed, stored);
      const clashes = Object.entries(changes(seen, stored)).filter(
        ([name, theirs]) => name in typed && !(name in settled) && !same(theirs, typed[name]),
      );
      if (clashes.length === 0) return { ...typed, ...settled };
      seen = stored;
      const list = clashes.map(([name, theirs]) => describe(name, theirs)).join("; ");
      const choice = "Save again to replace that with what you entered, or cancel to keep it";
      throw new Problem({ detail: `not saved, as someone else has changed: ${list}. ${choice}` });
    });
}
