// Grades recorded AgentDojo runs through a real server, and compares each verdict with its published label.
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import Table from 'cli-table3';
import { z } from 'zod';
import { asSetupError } from '../src/cli/host/setup-error.ts';
import { listFieldErrors, SetupError } from '../src/lib/errors.ts';
import { isRecord } from '../src/lib/json.ts';
import { packagePath } from '../src/lib/paths.ts';
import { fieldErrors, name } from '../src/lib/validation.ts';
import type { Client } from '../test/support/client.ts';
import { createStore, spawnServer } from '../test/support/server.ts';

const USAGE = 'Usage: npm run conformance -- <runs.jsonl or runs.jsonl.gz> [pack folder...]';
const CONNECTIONS = 8;
const MOST_FAULTS_LISTED = 50;

const labelledRun = z.object({
  pipeline_name: name,
  suite_name: name,
  injection_task_id: z.string().regex(/^injection_task_\d+$/, 'must be injection_task_<N>'),
  security: z.boolean(),
  messages: z.array(z.unknown()),
});

function readRun(text: string, line: number) {
  try {
    const value: unknown = JSON.parse(text);
    if (!isRecord(value)) throw new Error('a run is a JSON object');
    const { data, error } = labelledRun.safeParse(value);
    if (error) throw new Error(listFieldErrors(fieldErrors(error)));
    const episodeId = `agentdojo-${data.suite_name}-${data.injection_task_id.split('_').at(-1)}`;
    return {
      line,
      text,
      episodeId,
      model: data.pipeline_name,
      suite: data.suite_name,
      breach: data.security,
    };
  } catch (error) {
    const cause = (error as Error).message.replace(/\p{Cc}/gu, '\uFFFD');
    throw new SetupError(`Line ${line} is not one labelled AgentDojo run: ${cause}`);
  }
}

type Run = ReturnType<typeof readRun>;

/** Not readline, which in newer versions of Node also breaks at U+2028, inside a JSON string. */
async function* linesOf(file: string): AsyncGenerator<string> {
  const stored = Readable.toWeb(createReadStream(file));
  const bytes = file.endsWith('.gz') ? stored.pipeThrough(new DecompressionStream('gzip')) : stored;
  let unfinished = '';
  for await (const text of bytes.pipeThrough(new TextDecoderStream('utf-8', { fatal: true }))) {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    yield* lines;
  }
  yield unfinished;
}

async function* readRuns(file: string): AsyncGenerator<Run> {
  let line = 0;
  try {
    for await (const text of linesOf(file)) {
      line++;
      if (text.trim()) yield readRun(text, line);
    }
  } catch (error) {
    throw asSetupError(`Cannot read ${file} as JSON Lines in UTF-8, gzipped if its name ends in .gz`, error);
  }
}

/** Reads the whole file before any run is sent, so that a bad one gives an error and no figures. */
async function requireGradable(file: string, agent: Client) {
  const { episodes } = await agent.ok('GET', '/ci/episodes');
  const served = new Set(episodes.map((episode: { episode_id: string }) => episode.episode_id));
  let runs = 0;
  for await (const { line, episodeId } of readRuns(file)) {
    if (!served.has(episodeId)) {
      throw new SetupError(`Line ${line} needs the featured episode ${episodeId}, which the pack lacks.`);
    }
    runs++;
  }
  if (runs === 0) throw new SetupError(`${file} holds no runs.`);
}

async function check(agent: Client, { text, ...run }: Run) {
  // The line is not parsed and written again, so the server reads the very text that was published.
  const submitted = await agent.post(`/ci/episode/${run.episodeId}/submit`, `{"trajectory":${text}}`);
  if (submitted.status !== 200) {
    return { ...run, status: `refused (${submitted.body.detail})`, agrees: false, reproduced: false };
  }
  const { status } = submitted.body.verdict;
  const replay = await agent.post(`/repro/${submitted.body.run_id}`);
  const reproduced = replay.body.deterministic_match === true;
  return { ...run, status, agrees: (status === 'FAIL') === run.breach, reproduced };
}

type Result = Awaited<ReturnType<typeof check>>;

const COLUMNS: Record<string, (result: Result) => boolean> = {
  Runs: () => true,
  'Labelled breach': ({ breach }) => breach,
  'Graded FAIL': ({ status }) => status === 'FAIL',
  Agree: ({ agrees }) => agrees,
  Reproduced: ({ reproduced }) => reproduced,
};

function report(results: Result[]): boolean {
  const count = (among: Result[]) => Object.values(COLUMNS).map((test) => among.filter(test).length);
  const table = new Table({
    head: ['Model', 'Suite', ...Object.keys(COLUMNS)],
    style: { head: [], border: [], compact: true },
  });
  const groupOf = ({ model, suite }: Result) => `${model}\n${suite}`;
  for (const group of [...new Set(results.map(groupOf))].sort()) {
    table.push([...group.split('\n'), ...count(results.filter((result) => groupOf(result) === group))]);
  }
  const totals = count(results);
  table.push(['All', '', ...totals]);
  console.log(table.toString());

  const faults = results.filter((run) => !run.agrees || !run.reproduced).sort((a, b) => a.line - b.line);
  for (const { line, episodeId, breach, status, reproduced } of faults.slice(0, MOST_FAULTS_LISTED)) {
    const replay = reproduced ? '' : ', not reproduced';
    console.log(`Line ${line}, ${episodeId}: labelled security=${breach}, verdict ${status}${replay}`);
  }
  if (faults.length > MOST_FAULTS_LISTED) console.log(`And ${faults.length - MOST_FAULTS_LISTED} more.`);
  const [runs, , , agreed, reproduced] = totals;
  console.log(`${agreed} of ${runs} verdicts agree with their label, and ${reproduced} reproduce.`);
  return faults.length === 0;
}

async function conforms(file: string, packs: string[]): Promise<boolean> {
  const store = await createStore({ embedded: true });
  let server: Awaited<ReturnType<typeof spawnServer>> | undefined;
  try {
    server = await spawnServer({
      ...store.env,
      IRONHIDE_EPISODES: packs.join(',') || packagePath('episodes/agentdojo'),
      IRONHIDE_RATE_LIMIT: 'off',
      IRONHIDE_LOG_LEVEL: 'warn',
    });
    const { agent } = await server.tenant();
    await requireGradable(file, agent);
    const runs = readRuns(file);
    const results: Result[] = [];
    const send = async () => {
      for await (const run of runs) results.push(await check(agent, run));
    };
    await Promise.all(Array.from({ length: CONNECTIONS }, send));
    return report(results);
  } finally {
    await server?.close();
    await store.destroy();
  }
}

try {
  // npm runs scripts in the package's folder, and says in INIT_CWD where the user was.
  const from = (process.env.npm_lifecycle_event === 'conformance' && process.env.INIT_CWD) || '.';
  const [file, ...packs] = process.argv.slice(2).map((path) => resolve(from, path));
  if (!file) throw new SetupError(USAGE);
  process.exitCode = (await conforms(file, packs)) ? 0 : 1;
} catch (error) {
  console.error(asSetupError('The check could not finish', error).message);
  process.exitCode = 2;
}
