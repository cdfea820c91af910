// How a domain's certificate is shown.
/** @import { Certificate, Domain } from "../core/types.js" */
import { api, path, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { moment, sentence } from "../core/format.js";
import { badge, button } from "../ui/parts.js";
import { keepFresh, remote } from "../ui/remote.js";
import { loadDomain } from "./load_domain.js";

const badges = {
  pending: ["Pending", "accent"],
  valid: ["Valid", "good"],
  expired: ["Expired", "danger"],
  failed: ["Failed", "danger"],
  none: ["None", ""],
};

/** @param {Certificate} certificate */
export function certificateBadge({ status, error }) {
  if (status === "valid" && error) return badge("Not renewed", "warning");
  const [label, tone] = badges[status];
  return badge(label, tone);
}

/** @param {Certificate} certificate */
function summaryOf({ status, expires_at }) {
  if (expires_at)
    return `It ${status === "valid" ? "is" : "was"} valid until ${moment(expires_at)}.`;
  if (status === "pending") return "It is on its way. You can close this meanwhile.";
  if (status === "none") return "None is ordered, as no public authority certifies such a name.";
  return "Until there is one, HTTPS does not work on this domain.";
}

/**
 * @param {Certificate} certificate
 * @param {() => Promise<unknown>} retry
 */
function draw(certificate, retry) {
  const { status, error, next_attempt_at: next } = certificate;
  // Certificates from files have no attempts, and need no port.
  const isSought = status === "pending" || (error && next);
  // A toast would lie behind the dialog.
  const refusal = h("p", { class: "notice warning", role: "alert" });
  async function tryAgain() {
    refusal.textContent = "";
    try {
      await retry();
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      refusal.textContent = sentence(problem.message);
    }
  }
  return [
    h("div", "line", h("h3", "", "Certificate"), certificateBadge(certificate)),
    h("p", "", summaryOf(certificate)),
    error && h("p", status === "valid" ? "notice warning" : "notice danger", sentence(error)),
    isSought && h("p", "muted", "The authority must reach this server on port 80 of the domain."),
    next && h("p", "muted", `${error ? "Next attempt" : "Renewal"}: ${moment(next)}`),
    error && h("div", "row", button("Try again", tryAgain, { icon: "undo" })),
    refusal,
  ];
}

/**
 * @param {Domain["name"]} name
 * @param {AbortSignal} until
 */
export function liveCertificate(name, until) {
  const retry = () => api("POST", path`/admin/domains/${name}/certificate`).then(state.reload);
  /** @type {ReturnType<typeof remote>} */
  const state = remote(
    async (signal) => (await loadDomain(name, signal)).certificate,
    (certificate) => certificate && draw(certificate, retry),
  );
  state.element.ariaLive = "polite";
  state.reload();
  keepFresh(state, until, 2000);
  return state.element;
}
