// Sends a file of any size to the importer, a piece at a time.
/** @import { Link, Query } from "../core/types.js" */
import { api, Problem, scoped } from "../core/api.js";

/** @typedef {{ line: number, row: number, code: string?, reason: string }} Remark */
/**
 * @typedef {object} ImportReport
 * @property {string} source
 * @property {"csv" | "json" | "jsonl"} format
 * @property {{ name: string, field: string | null }[]} columns
 * @property {string[]} source_domains
 * @property {string[]} owners
 * @property {string[]} notes
 * @property {number} imported
 * @property {number} ownerless
 * @property {number} present
 * @property {number} refused
 * @property {(Omit<Link, "code"> & { code: string? })[]} preview
 * @property {Remark[]} refusals
 * @property {Remark[]} warnings
 * @property {string} refused_rows
 * @property {number} consumed
 * @property {string | null} next_cursor
 */

const pieceSize = 2 * 1024 * 1024;
const mostRemarks = 100_000;
const mostRefusedCharacters = 64 * 1024 * 1024;
const mostAttempts = 10;

/**
 * @param {File} file
 * @param {number} start
 * @param {Query} options
 * @param {AbortSignal} signal
 * @returns {Promise<ImportReport>}
 */
function sendPiece(file, start, options, signal) {
  const query = { ...options, more: start + pieceSize < file.size };
  const body = file.slice(start, start + pieceSize, "application/octet-stream");
  return api("POST", scoped("/import"), { query, body, signal });
}

/**
 * What would become of the file's first piece. Its `next_cursor` is null if that is all of it.
 * @param {File} file
 * @param {Query} options
 * @param {AbortSignal} signal
 */
export function rehearse(file, options, signal) {
  return sendPiece(file, 0, { ...options, dry_run: true }, signal);
}

/**
 * Tries again when the server says when to. The importer stores no link twice.
 * @param {() => Promise<ImportReport>} send
 */
async function patiently(send) {
  for (let attempt = 1; ; ++attempt) {
    try {
      return await send();
    } catch (error) {
      const seconds = error instanceof Problem && error.retryAfter;
      if (!seconds || attempt === mostAttempts) throw error;
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    }
  }
}

/**
 * Each piece's refused rows come under the header, which the file needs only once.
 * @param {ImportReport} sum
 * @param {ImportReport} piece
 */
function joinedRows({ refused_rows: rows, columns }, piece) {
  const more = piece.refused_rows;
  const sameColumns = JSON.stringify(columns) === JSON.stringify(piece.columns);
  if (rows.length >= mostRefusedCharacters) return rows;
  const first = rows.slice(0, rows.indexOf("\n") + 1);
  // After another table's header, the first one is needed again.
  const isRepeated = more.startsWith(first) && sameColumns;
  return rows + (isRepeated ? more.slice(first.length) : more);
}

/**
 * @param {ImportReport} sum
 * @param {ImportReport} piece
 * @returns {ImportReport}
 */
function added(sum, piece) {
  return {
    ...sum,
    imported: sum.imported + piece.imported,
    present: sum.present + piece.present,
    refused: sum.refused + piece.refused,
    refusals: sum.refusals.concat(piece.refusals).slice(0, mostRemarks),
    warnings: sum.warnings.concat(piece.warnings).slice(0, mostRemarks),
    refused_rows: joinedRows(sum, piece),
    notes: [...new Set([...sum.notes, ...piece.notes])],
    consumed: sum.consumed + piece.consumed,
    next_cursor: piece.next_cursor,
  };
}

/**
 * Gives the reports of all pieces as one.
 * @param {File} file
 * @param {Query} options
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} onProgress
 */
export async function upload(file, options, signal, onProgress) {
  let sum = await patiently(() => sendPiece(file, 0, options, signal));
  while (sum.next_cursor) {
    onProgress(sum.consumed);
    const query = { ...options, cursor: sum.next_cursor };
    sum = added(sum, await patiently(() => sendPiece(file, sum.consumed, query, signal)));
  }
  return sum;
}
