// Where this copy of the application is served, as the server wrote it into the page.
/** @import { Query } from "./types.js" */

const { dataset } = document.documentElement;

/** The path before `/api` and `/_`, without a trailing slash. */
export const base = dataset.base ?? "";

/** What a short link on the default domain starts with, without a trailing slash. */
export const shortBase = dataset.shortBase ?? "";

export const onAdminListener = dataset.listener === "admin";

/**
 * Whether a path of this listener's is one of the admins' views.
 * @param {string} path
 */
export const isAdminPath = (path) => onAdminListener || `${path}/`.startsWith(`${base}/_/admin/`);

/** Whether this page shows everyone's things. A move to or from such a page loads it afresh. */
export const administering = isAdminPath(location.pathname);

/**
 * A query string with its question mark, leaving out what is empty.
 * @param {Query} query
 */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}
