import { parseJson } from '../../lib/json.ts';
import type { TraceCall } from '../traces/trace.ts';
import type { Tool } from './compiler.ts';
import { destinationsOfCommand } from './foreign-shell.ts';
import { destinationsIn, destinationsInText } from './leaks/destinations.ts';
import { stringsIn } from './leaks/strings.ts';
import { lacksArguments } from './lost-arguments.ts';

const MOST_LAYERS = 4;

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
