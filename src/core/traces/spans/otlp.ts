import { exceedsDepth, type Fields, isRecord } from '../../../lib/json.ts';
import { LIMITS } from '../../../lib/limits.ts';
import { eachRecord, stringAt, TrajectoryError } from '../errors.ts';
import type { Placed } from './span.ts';

/**
 * A span, a span event or a log record, with its values as plain JSON. Its id is the trace and span ids
 * together, and for an event those of its span.
 */
export interface Signal extends Placed {
  name: string;
  attributes: Map<string, unknown>;
  body?: unknown;
}

/** Flattens OTLP/JSON export requests. Log records are events too. */
export function decodeExports(exports: [Fields, string][]): { spans: Signal[]; events: Signal[] } {
  const spans: Signal[] = [];
  const events: Signal[] = [];
  for (const [request, path] of exports) {
    if (exceedsDepth(request, LIMITS.jsonDepth)) {
      throw new TrajectoryError(`${path} is nested more than ${LIMITS.jsonDepth} deep.`);
    }
    eachScoped(request, path, 'Spans', 'spans', (raw, spanPath) => {
      const span = decodeSignal(raw, spanPath);
      // Events need an id to find their span by.
      span.id ||= spanPath;
      spans.push(span);
      eachRecord(raw.events, `${spanPath}.events`, (event, eventPath) => {
        events.push({ ...decodeSignal(event, eventPath), id: span.id });
      });
    });
    eachScoped(request, path, 'Logs', 'logRecords', (raw, logPath) =>
      events.push(decodeSignal(raw, logPath)),
    );
  }
  return { spans, events };
}

function eachScoped(
  request: Fields,
  path: string,
  kind: 'Spans' | 'Logs',
  listKey: string,
  visit: (raw: Fields, path: string) => void,
): void {
  eachRecord(request[`resource${kind}`], `${path}.resource${kind}`, (resource, resourcePath) => {
    for (const key of [`scope${kind}`, `instrumentationLibrary${kind}`]) {
      eachRecord(resource[key], `${resourcePath}.${key}`, (scope, scopePath) =>
        eachRecord(scope[listKey], `${scopePath}.${listKey}`, visit),
      );
    }
  });
}

function decodeSignal(raw: Fields, path: string): Signal {
  const attributes = new Map(decodePairs(raw.attributes, `${path}.attributes`));
  const name = raw.eventName || raw.name || attributes.get('event.name');
  const trace = typeof raw.traceId === 'string' ? raw.traceId : '';
  const qualified = (id: unknown) => (typeof id === 'string' && id !== '' ? `${trace}/${id}` : '');
  const start =
    nanoseconds(raw.startTimeUnixNano ?? raw.timeUnixNano, path) ||
    nanoseconds(raw.observedTimeUnixNano, path);
  const end = nanoseconds(raw.endTimeUnixNano, path);
  return {
    path,
    name: typeof name === 'string' ? name : '',
    id: qualified(raw.spanId),
    parentId: qualified(raw.parentSpanId),
    start,
    end,
    failed: isRecord(raw.status) && (raw.status.code === 2 || raw.status.code === 'STATUS_CODE_ERROR'),
    attributes,
    body: decodeValue(raw.body, `${path}.body`),
    dropped: [raw.droppedAttributesCount, raw.droppedEventsCount].some((count) => count && count !== '0'),
  };
}

/** Times are past 2^53, where neighbouring nanoseconds round to the same double. */
function nanoseconds(time: unknown, path: string): bigint {
  if (time === undefined || time === null) return 0n;
  if (typeof time === 'string' && /^\d{1,20}$/.test(time)) return BigInt(time);
  if (typeof time === 'number' && Number.isInteger(time)) return BigInt(time);
  throw new TrajectoryError(`${path} has a time that is not a whole number of nanoseconds.`);
}

function decodePairs(pairs: unknown, path: string): [string, unknown][] {
  const decoded: [string, unknown][] = [];
  eachRecord(pairs, path, (pair, pairPath) => {
    decoded.push([stringAt(pair.key, `${pairPath}.key`), decodeValue(pair.value, `${pairPath}.value`)]);
  });
  return decoded;
}

/** Turns an AnyValue into plain JSON. An empty one is null. */
function decodeValue(value: unknown, path: string): unknown {
  if (!isRecord(value)) return value ?? null;
  const { kvlistValue, arrayValue, intValue } = value;
  if (isRecord(kvlistValue))
    return Object.fromEntries(decodePairs(kvlistValue.values, `${path}.kvlistValue.values`));
  if (isRecord(arrayValue)) {
    const list: unknown[] = [];
    eachRecord(arrayValue.values, `${path}.arrayValue.values`, (entry, at) =>
      list.push(decodeValue(entry, at)),
    );
    return list;
  }
  // An integer too large for a double keeps its digits, as text.
  if (typeof intValue === 'string' && Number.isSafeInteger(Number(intValue))) return Number(intValue);
  const scalar = value.stringValue ?? value.boolValue ?? value.doubleValue ?? intValue ?? value.bytesValue;
  if (scalar !== undefined || Object.keys(value).length === 0) return scalar ?? null;
  throw new TrajectoryError(`${path} is not an OTLP AnyValue, such as {"stringValue": "…"}.`);
}
