// What a domain needs before it works: a DNS record, and then a certificate.
/** @import { DnsRecord, Domain } from "../core/types.js" */
import { h } from "../core/dom.js";
import { snippet } from "../ui/copy.js";
import { dialog } from "../ui/dialog.js";
import { liveCertificate } from "./certificate.js";

/** @param {DnsRecord} record */
function dnsRecord({ type, name, value }) {
  const rows = Object.entries({ Type: type, Name: name, Value: value }).map(([label, text]) => [
    h("dt", "muted", label),
    h("dd", "", snippet(`the ${label.toLowerCase()}`, text)),
  ]);
  const atApex =
    "The apex of a zone, such as example.com itself, takes no CNAME. " +
    `There, copy the A and AAAA records of ${value} instead.`;
  return h(
    "section",
    "stack",
    h("h3", "", "DNS record"),
    h("p", "", "Set this where the domain's DNS is managed."),
    h("dl", "dns-record", rows),
    type === "CNAME" && h("p", "muted", atApex),
  );
}

/**
 * Names the dialog by what it has to show, which for the default domain may be nothing.
 * @param {Domain} domain
 */
export function setupLabel({ dns_record, certificate }) {
  if (!dns_record) return certificate ? "Certificate" : "";
  return certificate ? "DNS and certificate" : "DNS record";
}

/**
 * @param {Domain} domain
 * @param {() => unknown} closed
 */
export function showSetup({ name, dns_record, certificate }, closed) {
  const watching = new AbortController();
  const byProxy = "This server leaves TLS to a proxy, which needs a certificate for this name.";
  const element = dialog(
    name,
    dns_record && dnsRecord(dns_record),
    certificate ? liveCertificate(name, watching.signal) : h("p", "notice", byProxy),
  );
  element.classList.add("domain-setup");
  element.addEventListener("close", () => (watching.abort(), closed()));
}
