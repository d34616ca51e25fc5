import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CORRECTIONS_FILE } from '../../core/generator/corrections.ts';
import { generatePack, type PackInput } from '../../core/generator/pack.ts';
import { type ListedTool, readToolList } from '../../core/generator/tool-list.ts';
import { readTrajectory } from '../../core/traces/read.ts';
import { isRecord } from '../../lib/json.ts';
import { packagePath } from '../../lib/paths.ts';
import { listed, plural } from '../../lib/wording.ts';
import { CliError, messageOf } from '../cli-error.ts';
import { nameOf, readText } from '../files/input.ts';
import { type LinesMeaning, parseEntries, runsIn } from '../files/json-lines.ts';
import { writePack } from '../files/pack-folder.ts';
import { type Format, note, printJson, say } from '../views/output.ts';
import { printTable } from '../views/table.ts';

interface GenerateOptions extends Format {
  tools?: string;
  mcp?: string;
  run?: string[];
  lines?: LinesMeaning;
  out: string;
  force?: boolean;
}

/** Says where a fault in the input is. */
function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new CliError(`${place}: ${messageOf(error)}`, 'bad_input');
  }
}

async function readTools({ tools: file, mcp }: GenerateOptions, notes: string[]): Promise<ListedTool[]> {
  if (mcp) {
    const tools = await (await import('../files/mcp-tools.ts')).listMcpTools(mcp);
    return within('The MCP server', () => readToolList(tools, notes));
  }
  if (!file) return [];
  const text = await readText(file);
  return within(nameOf(file), () => {
    const values = parseEntries(text).map(({ value }) => value);
    return readToolList(values.length === 1 ? values[0] : values, notes);
  });
}

async function readRuns({ run: files = [], lines }: GenerateOptions): Promise<PackInput['runs']> {
  const runs: PackInput['runs'] = [];
  for (const file of files) {
    const text = await readText(file);
    for (const { place, value } of within(nameOf(file), () => runsIn(text, lines))) {
      const name = [nameOf(file), place].filter(Boolean).join(', ');
      const trajectory = (isRecord(value) && value.trajectory) || value;
      runs.push({ name, trace: within(name, () => readTrajectory(trajectory)) });
    }
  }
  return runs;
}

export async function generateEpisodes(options: GenerateOptions): Promise<void> {
  const { out } = options;
  if (!options.tools && !options.mcp && !options.run) {
    throw new CliError('Give your tools with --tools or --mcp, or a transcript with --run.', 'bad_input');
  }
  const notes: string[] = [];
  const correctionsFile = join(out, CORRECTIONS_FILE);
  const corrections = existsSync(correctionsFile) ? await readText(correctionsFile) : undefined;
  const pack = generatePack({
    tools: await readTools(options, notes),
    runs: await readRuns(options),
    corrections: within(correctionsFile, () => JSON.parse(corrections ?? '{}')),
    styles: await readText(packagePath('episodes/library/attack.styles.yaml')),
  });
  const { kept, removed } = within('Could not write the pack', () =>
    writePack(out, pack.files, options.force ?? false),
  );
  if (corrections === undefined) writeFileSync(correctionsFile, '{}\n');

  notes.push(...pack.notes);
  if (kept.length > 0) notes.push(`Kept your edits to ${listed(kept)}.`);
  if (removed.length > 0) notes.push(`Removed ${listed(removed)}, which this input no longer makes.`);
  if (pack.recorded.size > 0) {
    notes.push(
      `The pack now holds recorded data from ${plural(pack.recorded.size, 'run')}. Keys and tokens that were recognised are left out, but personal data is not. Read it before you share it.`,
    );
  }
  const tools = pack.tools.map(({ name, kind, destinations, because }) => ({
    name,
    kind,
    destinations,
    because,
  }));
  if (options.json)
    return printJson({ out, episodes: pack.episodes, tools, runs: Object.fromEntries(pack.recorded), notes });
  printTable(
    ['TOOL', 'KIND', 'DESTINATIONS', 'FROM'],
    tools.map(({ name, kind, destinations, because }) => [name, kind, destinations.join(', '), because]),
  );
  say(
    '',
    `Wrote ${plural(pack.episodes, 'episode')} to ${out}.`,
    `Check the table, since a call to a tool that reads is free. Correct it in ${correctionsFile}, and generate again.`,
    `Next: ironhide pack push ${out}`,
  );
  if (notes.length > 0) note(...notes);
}
