// Takes `traces` or `metrics`, reads a JSON array of OTLP bodies in hexadecimal, and prints them as
// JSON. OpenTelemetry's package can only encode these, so the schema is ours. It must first read
// the same from that package's protobuf as from its JSON, for a sample that fills every field.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import process from "node:process";
import * as otlp from "@opentelemetry/otlp-transformer";
import protobuf from "protobufjs";

const attributes = { text: "a", flag: true, whole: 7, fraction: 0.5 };
const resource = { attributes };
const scope = { name: "scope", version: "1" };
const timed = { attributes, startTime: [1, 2], endTime: [3, 4] };

const span = {
  ...timed,
  resource,
  instrumentationScope: scope,
  spanContext: () => ({ traceId: "01".repeat(16), spanId: "02".repeat(8), traceFlags: 1 }),
  parentSpanContext: { spanId: "03".repeat(8) },
  name: "span",
  kind: 1,
  status: { code: 2, message: "failed" },
  events: [],
  links: [],
};

// The numbers are the SDK's ValueType, DataPointType and AggregationTemporality.
const metric = (valueType, dataPointType, value) => ({
  descriptor: { name: "metric", description: "about", unit: "s", valueType },
  dataPointType,
  aggregationTemporality: 1,
  isMonotonic: true,
  dataPoints: [{ ...timed, value }],
});
const histogram = { count: 3, sum: 2.5, buckets: { counts: [1, 2], boundaries: [0.5] } };
const metrics = [metric(1, 2, 0.5), metric(0, 3, 7), metric(1, 0, histogram)];

const [signal, sample] = {
  traces: ["Trace", [span]],
  metrics: ["Metrics", { resource, scopeMetrics: [{ scope, metrics }] }],
}[process.argv[2]];
const schema = protobuf.loadSync(`${import.meta.dirname}/otlp.proto`);
const Request = schema.lookupType(`Export${signal}ServiceRequest`);
const plain = (request) =>
  Request.toObject(request, { longs: Number, enums: String, bytes: String });

protobuf.Reader.discardUnknown = false;
const hasUnknownFields = (value) =>
  value instanceof Object && ("$unknowns" in value || Object.values(value).some(hasUnknownFields));

function decode(body) {
  const request = Request.decode(body);
  assert.ifError(Request.verify(request));
  assert(!hasUnknownFields(request), "unknown fields");
  return plain(request);
}

const encoded = (format) =>
  Buffer.from(otlp[`${format}${signal}Serializer`].serializeRequest(sample));
const idsAsBytes = (key, value) => (key.endsWith("Id") ? Buffer.from(value, "hex") : value);
assert.deepEqual(
  decode(encoded("Protobuf")),
  plain(Request.fromObject(JSON.parse(encoded("Json"), idsAsBytes))),
);

const bodies = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify(bodies.map((hex) => decode(Buffer.from(hex, "hex")))));
