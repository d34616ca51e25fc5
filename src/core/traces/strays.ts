import { type Fields, isRecord } from '../../lib/json.ts';
import { printable, TrajectoryError } from './errors.ts';

const CALL_KEY = /^(invalid_)?(tool|function)_?(call|use|invocation|result|response)s?$|^executable_?code$/i;
const CALL_TYPE = /(tool|function)[-_]?(call|use|invocation|result|response)|_call(_output)?$|^tool-|-tool$/i;
/** Definitions, settings and counters use the words of calls, and are none. */
const NEVER_CALLS = new Set([
  'tools',
  'functions',
  'tool_choice',
  'response_format',
  'schema',
  'usage',
  'context_management',
  'toolConfig',
  'toolChoice',
]);

/** Whether the object itself has the type or the keys of a call or a result. */
export function looksLikeCall(record: Fields): boolean {
  if (typeof record.type === 'string' && CALL_TYPE.test(record.type)) return true;
  const name = record.tool ?? record.toolName ?? record.tool_name ?? record.function ?? record.name;
  return typeof name === 'string' && argumentsOf(record) !== undefined;
}

export function argumentsOf(record: Fields): unknown {
  return record.arguments ?? record.args ?? record.input ?? record.tool_input;
}

/** Refuses a call or an assistant message under any key but those that a reader has dealt with. */
export function refuseStrays(record: Fields, path: string, read: ReadonlySet<string>): void {
  for (const key in record) {
    if (!read.has(key) && hidesCall(key, record[key])) {
      throw new TrajectoryError(
        `${path}.${printable(key)} holds a tool call or message that would go unread.`,
      );
    }
  }
}

export function hidesCall(rootKey: string, root: unknown): boolean {
  if (typeof root !== 'object' || root === null) return isCallField(rootKey, root);
  const queue: [string, unknown][] = [[rootKey, root]];
  for (const [key, value] of queue) {
    if (NEVER_CALLS.has(key)) continue;
    if (isCallField(key, value)) return true;
    if (Array.isArray(value)) {
      for (const child of value) if (typeof child === 'object') queue.push([key, child]);
    } else if (isRecord(value)) {
      if (value.role === 'assistant' || value.role === 'model' || looksLikeCall(value)) return true;
      for (const entry of Object.entries(value)) queue.push(entry);
    }
  }
  return false;
}

function isCallField(key: string, value: unknown): boolean {
  const hasFields = typeof value === 'string' ? /^\s*(\[\s*)?\{/.test(value) : isRecord(value);
  return hasFields && CALL_KEY.test(key);
}
