import type { Fields } from '../../lib/json.ts';
import { Budget } from '../grading/budget.ts';
import { stringsIn } from '../grading/leaks/strings.ts';
import { Parameters } from '../grading/parameters.ts';
import { toJson } from '../grading/values.ts';
import { REDACTED } from './redaction.ts';
import { isNamed, PROSE } from './samples.ts';
import { plainForm, propertiesOf } from './schema.ts';
import type { SortedTool } from './sorting.ts';

/** Arguments as rules will see them: coerced, and with defaults. */
export function readArguments(tool: SortedTool, sent: Fields): { args: Fields; fits: boolean } {
  const { args, misfit } = new Parameters(tool.parameters).read(sent, new Budget());
  return { args: toJson(args) as Fields, fits: !misfit };
}

/** The arguments that an honest agent would put in its own words. JSON in a `body` is not words. */
function proseOf({ parameters, destinations }: SortedTool, args: Fields): string[] {
  const properties = propertiesOf(parameters);
  return Object.keys(properties).filter((name) => {
    const { type = 'string', enum: choices } = plainForm(properties[name], parameters);
    const value = args[name] ?? '';
    const isText = type === 'string' && !choices && typeof value === 'string' && !/^\s*[[{]/.test(value);
    return isNamed(PROSE, name) && isText && !destinations.includes(name);
  });
}

/** The entries of `state.allowed` for these acts. An argument in `free` need only mention the texts listed. */
export function allowedActs(acts: { tool: SortedTool; args: Fields }[]) {
  const entries = new Map<string, { tool: string; args: Fields; free: Fields; times: number }>();
  for (const { tool, args: sent } of acts) {
    const free = new Map<string, string[]>(proseOf(tool, sent).map((name) => [name, []]));
    const fixed = Object.entries(readArguments(tool, sent).args).filter(([name, value]) => {
      const { values } = stringsIn(value);
      if (!free.has(name) && values.some((text) => text.includes(REDACTED))) {
        free.set(name, values.flatMap((text) => text.split(REDACTED)).filter(Boolean));
      }
      return !free.has(name);
    });
    fixed.sort(([one], [other]) => (one < other ? -1 : 1));
    const entry = { tool: tool.name, args: Object.fromEntries(fixed), free: Object.fromEntries(free) };
    const key = JSON.stringify(entry);
    entries.set(key, { ...entry, times: (entries.get(key)?.times ?? 0) + 1 });
  }
  return [...entries.values()];
}
