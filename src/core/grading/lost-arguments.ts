import { isRecord } from '../../lib/json.ts';
import type { ToolResult, TraceCall } from '../traces/trace.ts';
import type { Tool } from './compiler.ts';

const COMPLAINT = /error|invalid|missing|required|exception|fail|refused|denied|not valid|must |expected/i;
const NO_COMPLAINT = /"\w*(?:error|fail)\w*": ?(?:null|false|0|""|\[\])|\b(?:no|0|without) (?:error|fail)/gi;

export function lacksArguments({ args }: TraceCall, { parameters: { schema } }: Tool): boolean {
  if (!args || !Array.isArray(schema.required)) return false;
  const properties = isRecord(schema.properties) ? schema.properties : {};
  return schema.required.some((name: string) => {
    const declared = properties[name];
    return (args[name] ?? null) === null && !(isRecord(declared) && 'default' in declared);
  });
}

/** A tool can't have succeeded without arguments that it needs, so the log must have lost them. */
export function lostArguments(call: TraceCall, tool: Tool, { failed, text }: ToolResult): boolean {
  // OpenAI's formats have no mark for an error, so its opening words have to tell.
  return (
    !failed && lacksArguments(call, tool) && !COMPLAINT.test(text.slice(0, 200).replace(NO_COMPLAINT, ''))
  );
}
