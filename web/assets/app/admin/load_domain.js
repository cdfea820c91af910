/** @import { Domain } from "../core/types.js" */
import { api, Problem } from "../core/api.js";

/**
 * @param {string} name
 * @param {AbortSignal} [signal]
 */
export async function loadDomain(name, signal) {
  /** @type {{ domains: Domain[] }} */
  const { domains } = await api("GET", "/admin/domains", { signal });
  const found = domains.find((each) => each.name === name);
  if (!found) throw new Problem({ detail: `the domain ${name} has been removed` });
  return found;
}
