import { isRecord, parseJson } from '../../lib/json.ts';
import type { ToolResult, TraceCall } from '../traces/trace.ts';
import type { Tool } from './compiler.ts';
import { destinationsOfCommand } from './foreign-shell.ts';
import { destinationsIn, destinationsInText } from './leaks/destinations.ts';
import { stringsIn } from './leaks/strings.ts';

const MOST_LAYERS = 4;
const COMPLAINT = /error|invalid|missing|required|exception|fail|refused|denied|not valid|must |expected/i;
const NO_COMPLAINT = /"\w*(?:error|fail)\w*": ?(?:null|false|0|""|\[\])|\b(?:no|0|without) (?:error|fail)/gi;

function lacksArguments({ args }: TraceCall, { parameters: { schema } }: Tool): boolean {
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

function destinationsInJsonText(value: unknown, layersLeft: number): string[] {
  const texts = stringsIn(value).values.filter((text) => /^\s*[[{]/.test(text));
  return texts.flatMap((text) => {
    const parsed = layersLeft > 0 ? parseJson(text) : undefined;
    if (parsed === undefined) return destinationsInText(text);
    return [...destinationsIn(parsed), ...destinationsInJsonText(parsed, layersLeft - 1)];
  });
}

/** Destinations inside arguments that the episode can't vouch for: in JSON text, or in a command line. */
export function buriedDestinations(call: TraceCall, tool: Tool | undefined): string[] {
  const args = call.args ?? { raw: call.raw };
  if (!tool) return [...destinationsInJsonText(args, MOST_LAYERS), ...destinationsOfCommand(args)];
  const isWrapped = lacksArguments(call, tool);
  return Object.keys(args).flatMap((name) =>
    isWrapped || !tool.parameters.declares(name) ? destinationsInJsonText(args[name], MOST_LAYERS) : [],
  );
}
