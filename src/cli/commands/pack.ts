import { basename, relative, resolve, sep } from 'node:path';
import { DISK } from '../../core/packs/files.ts';
import { formatProblem, type Problem } from '../../core/packs/problems.ts';
import { LIMITS } from '../../lib/limits.ts';
import { plural } from '../../lib/wording.ts';
import { CliError, messageOf } from '../cli-error.ts';
import { route } from '../client/api.ts';
import { openApi } from '../client/session.ts';
import { type Format, printJson, say } from '../views/output.ts';
import { printTable } from '../views/table.ts';

interface Pack {
  name: string;
  account_id: string | null;
  episode_count: number;
  pushed_at: string;
}

const nameOf = (folder: string) =>
  basename(resolve(folder))
    .replace(/[^\w.-]+/g, '-')
    .replace(/^[_.-]+/, '');

function filesIn(folder: string) {
  const problems: Problem[] = [];
  const paths = DISK.list(folder, problems);
  if (problems.length > 0) throw new CliError(problems.map(formatProblem).join('\n'), 'bad_input');
  if (paths.length === 0 || paths[0] === folder) {
    throw new CliError(`${folder} is not a folder that holds .yaml or .yml files.`, 'bad_input');
  }
  const files = paths.map((file) => {
    try {
      return { path: relative(folder, file).replaceAll(sep, '/'), text: DISK.read(file) };
    } catch (error) {
      throw new CliError(`${file} can't be read (${messageOf(error)}).`, 'bad_input');
    }
  });
  if (Buffer.byteLength(JSON.stringify(files)) <= LIMITS.bodyBytes) return files;
  throw new CliError(
    `${folder} holds over ${LIMITS.bodyBytes} bytes. Split it into several packs.`,
    'bad_input',
  );
}

export async function pushPack(folder: string, { name = nameOf(folder), json }: Format & { name?: string }) {
  const pack = await openApi().post<Pack>('/packs', { name, files: filesIn(folder) });
  if (json) return printJson(pack);
  say(
    `Pushed ${name}: ${plural(pack.episode_count, 'episode')}.`,
    pack.account_id
      ? `To test your agent with it: ironhide test --pack ${name} --exec "<command>"`
      : `It is held out. To give it to an account: ironhide pack give ${name} <account_id>`,
  );
}

export async function listPacks({ json }: Format) {
  const { packs } = await openApi().get<{ packs: (Pack & { given_to: string[] })[] }>('/packs');
  if (json) return printJson({ packs });
  if (packs.length === 0) return say('There is no pack yet. Push one with: ironhide pack push <folder>');
  printTable(
    ['Pack', 'Episodes', 'Pushed', 'Owner', 'Given to'],
    packs.map((pack) => [
      pack.name,
      String(pack.episode_count),
      pack.pushed_at.slice(0, 16).replace('T', ' '),
      pack.account_id ?? 'operator',
      pack.given_to.join(' '),
    ]),
  );
}

const report = (pack: Pack, { json }: Format, line: string) => (json ? printJson(pack) : say(line));

export async function removePack(name: string, format: Format) {
  const pack = await openApi().request<Pack>('DELETE', route`/packs/${name}`);
  report(pack, format, `Removed ${pack.name}. Its verdicts and baselines stay.`);
}

export async function givePack(name: string, accountId: string, format: Format) {
  const pack = await openApi().post<Pack>(route`/packs/${name}/grants`, { account_id: accountId });
  report(pack, format, `${accountId} can now run ${pack.name}.`);
}

export async function withdrawPack(name: string, accountId: string, format: Format) {
  const pack = await openApi().request<Pack>('DELETE', route`/packs/${name}/grants/${accountId}`);
  report(pack, format, `${accountId} can no longer run ${pack.name}.`);
}
