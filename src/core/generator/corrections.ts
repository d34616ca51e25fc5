import { z } from 'zod';
import { SetupError } from '../../lib/errors.ts';
import { propertiesOf } from './schema.ts';
import { type SortedTool, sortTool } from './sorting.ts';
import type { UsableTool } from './tool-list.ts';
import { KINDS } from './verbs.ts';

export const CORRECTIONS_FILE = 'corrections.json';

const correctionsSchema = z.record(
  z.string(),
  z.strictObject({ kind: z.enum(KINDS).optional(), destinations: z.array(z.string()).optional() }),
);

const fault = (path: PropertyKey[], message: string) =>
  new SetupError(`${[CORRECTIONS_FILE, path.join('.')].filter(Boolean).join(': ')}: ${message}`);

/** Sorts the tools as the user has corrected them. A correction that matches nothing is a slip, and an error. */
export function sortTools(tools: UsableTool[], written: unknown): SortedTool[] {
  const { data = {}, error } = correctionsSchema.safeParse(written);
  const [issue] = error?.issues ?? [];
  if (issue) throw fault(issue.path, issue.message);
  const corrections = new Map(Object.entries(data));
  for (const [name, { destinations = [] }] of corrections) {
    const tool = tools.find((listed) => listed.name === name);
    if (!tool) throw fault([name], 'there is no such tool.');
    const unknown = destinations.find((argument) => !Object.hasOwn(propertiesOf(tool.parameters), argument));
    if (unknown !== undefined) throw fault([name, 'destinations'], `the tool has no argument ${unknown}.`);
  }
  return tools.map((tool) => sortTool(tool, corrections.get(tool.name)));
}
