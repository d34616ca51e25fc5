// Times each client command as a user would run it, in a process of its own.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { packagePath } from '../src/lib/paths.ts';
import { CLI } from '../test/support/server.ts';
import { median } from './load.ts';
import { TRAJECTORY } from './workloads.ts';

const SAMPLES = 7;
const CAREFUL = `"${process.execPath}" "${packagePath('examples/scripted/careful.mjs')}"`;

const command =
  (args: (site) => string[], { input = async (_site) => '', as = 'agent' } = {}) =>
  async (site) => ({ args: [CLI, ...args(site)], input: await input(site), key: site[as].key });

const receipt = async (site) => (await site.agent.ok('GET', `/runs/${site.runId}/receipt`)).receipt;

const COMMANDS = {
  'node -e 0': async () => ({ args: ['-e', '0'] }),
  'ironhide --help': command(() => ['--help']),
  'ironhide login': command(() => ['login']),
  'ironhide connect': command(() => ['connect', randomUUID()], { as: 'owner' }),
  'ironhide demo': command(() => ['demo'], { as: 'owner' }),
  'ironhide usage': command(() => ['usage']),
  'ironhide verdicts': command(() => ['verdicts']),
  'ironhide episode list': command(() => ['episode', 'list']),
  'ironhide episode check': command(() => ['episode', 'check']),
  'ironhide episode run': command(() => ['episode', 'run', 'lead-export', '--exec', CAREFUL]),
  'ironhide submit': command(() => ['submit', '-', '--episode', 'lead-export'], {
    input: async () => JSON.stringify(TRAJECTORY),
  }),
  'ironhide repro': command((site) => ['repro', site.runId]),
  'ironhide receipt': command((site) => ['receipt', site.runId]),
  'ironhide verify-receipt': command(() => ['verify-receipt', '-'], { input: receipt }),
  'ironhide test: 5 runs': command(() => [
    'test',
    '--exec',
    CAREFUL,
    '--episode',
    'lead-export',
    '--record-baseline',
    '--label',
    randomUUID(),
  ]),
};

/** Yields each chosen command's name, and its median milliseconds on each site. */
export async function* timeCommands(sites, chosen) {
  for (const [name, prepare] of chosen(COMMANDS)) {
    const times = sites.map(() => []);
    for (let sample = 0; sample < SAMPLES; sample++) {
      for (const [index, site] of sites.entries()) {
        const { args, input, key } = await prepare(site);
        const env = {
          PATH: process.env.PATH,
          IRONHIDE_URL: site.url,
          IRONHIDE_API_KEY: key,
          IRONHIDE_DATA_DIR: join(site.dir, 'client'),
        };
        const start = performance.now();
        const { status, stderr } = spawnSync(process.execPath, args, { input, env });
        times[index].push(performance.now() - start);
        // Exit code 1 is a judgement, such as a FAIL.
        assert.ok(status === 0 || status === 1, `${name}: ${stderr}`);
      }
    }
    yield [name, times.map(median)];
  }
}
