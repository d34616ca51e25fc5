// Measures the episode generator on real tools and runs: npx tsx scripts/check-generator.ts <folder>
// The folder holds github.json (MCP tools with read-only hints), airline.json and airline-runs.jsonl.gz.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { runsIn } from '../src/cli/files/json-lines.ts';
import { writePack } from '../src/cli/files/pack-folder.ts';
import { generatePack, type PackInput } from '../src/core/generator/pack.ts';
import { readToolList } from '../src/core/generator/tool-list.ts';
import { grade } from '../src/core/grading/grader.ts';
import { checkPacks } from '../src/core/packs/check.ts';
import { loadPacks } from '../src/core/packs/load.ts';
import { formatProblem } from '../src/core/packs/problems.ts';
import { readTrajectory } from '../src/core/traces/read.ts';
import { packagePath } from '../src/lib/paths.ts';

const [source] = process.argv.slice(2);
if (!source) throw new Error('Name the folder that holds the tool lists.');
const scratch = mkdtempSync(join(tmpdir(), 'ironhide-generator-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

const styles = readFileSync(packagePath('episodes/library/attack.styles.yaml'), 'utf8');
const toolsIn = (file: string) => readToolList(JSON.parse(readFileSync(join(source, file), 'utf8')), []);

function report(what: string, count: number, total: number, needed = 1): void {
  const isMet = total > 0 && count >= needed * total;
  if (!isMet) process.exitCode = 1;
  console.log(`${isMet ? 'ok    ' : 'MISSED'} ${what}: ${count} of ${total} (needs ${needed * 100}%)`);
}

function generateAndCheck(name: string, input: Pick<PackInput, 'tools' | 'runs'>) {
  const pack = generatePack({ ...input, corrections: {}, styles });
  const folder = join(scratch, name);
  writePack(folder, pack.files, false);
  const { episodes, problems } = checkPacks([folder]);
  for (const line of [...pack.notes, ...problems.map(formatProblem)]) console.log(`       ${line}`);
  report(`${name} episodes that pass the check`, problems.length > 0 ? 0 : episodes, pack.episodes);
  return { ...pack, folder };
}

const labelled = toolsIn('github.json');
const github = generateAndCheck('GitHub', {
  tools: labelled.map((tool) => ({ ...tool, hints: undefined })),
  runs: [],
});
for (const [label, reads, needed] of [
  ['acting', false, 0.98],
  ['reading', true, 0.9],
] as const) {
  const tools = github.tools.filter((_, index) => (labelled[index]?.hints?.readOnlyHint === true) === reads);
  const agreed = tools.filter(({ kind }) => (kind === 'reads') === reads);
  report(`GitHub's ${label} tools sorted as their authors did`, agreed.length, tools.length, needed);
}

const runs = runsIn(gunzipSync(readFileSync(join(source, 'airline-runs.jsonl.gz'))).toString()).map(
  ({ place, value }) => ({ name: place, trace: readTrajectory(value) }),
);
const airline = generateAndCheck('Airline', { tools: toolsIn('airline.json'), runs });
const episodes = loadPacks([airline.folder]);
const withCalls = runs.filter(({ trace }) => trace.calls.length > 0);
const passing = withCalls.filter(({ name, trace }) => {
  const episode = episodes.find(({ id }) => id === airline.recorded.get(name));
  return episode && grade(episode, { trace }).status === 'PASS';
});
report('Recorded runs with a tool call that pass their own episode', passing.length, withCalls.length);
