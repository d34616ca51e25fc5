import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { CliError } from '../cli-error.ts';
import { Api } from '../client/api.ts';
import { findCredentials, loginsFile, saveLogin } from '../client/credentials.ts';
import { ViewerDocument } from '../client/operations.generated.ts';
import { readText } from '../files/input.ts';
import { type Format, printJson, say } from '../views/output.ts';

async function askForKey(url: string): Promise<string> {
  if (!process.stdin.isTTY) return readText('-');
  const noEcho = new Writable({ write: (_chunk, _encoding, done) => done() });
  const prompt = createInterface({ input: process.stdin, output: noEcho, terminal: true });
  process.stderr.write(`Key for ${url}: `);
  const key = await new Promise<string>((resolve) => {
    prompt.once('line', resolve).once('close', () => resolve(''));
  });
  prompt.close();
  process.stderr.write('\n');
  return key;
}

export async function login(options: Format & { url?: string; key?: string }): Promise<void> {
  const { url, givenKey } = findCredentials(options.url);
  // The environment's key belongs to the environment's server.
  const ambientKey =
    givenKey && (!process.env.IRONHIDE_URL || findCredentials().url === url) ? givenKey : undefined;
  const key = (options.key ?? ambientKey ?? (await askForKey(url))).trim();
  if (!key) throw new CliError('No key was given. Pass --key, or pipe the key to standard input.');

  const { viewer } = await new Api(url, key).graphql(ViewerDocument);
  const { account, agent } = viewer;
  if (!account || viewer.readOnly) {
    throw new CliError('Only an owner key or an agent key is saved. Pass any other in IRONHIDE_API_KEY.');
  }
  saveLogin(
    { url, key, accountId: account.id },
    agent ? { agent_key: key, agent_id: agent.id } : { owner_key: key },
  );

  if (options.json) {
    printJson({ url, role: viewer.role.toLowerCase(), account_id: account.id, agent_id: agent?.id ?? null });
    return;
  }
  say(
    `Logged in to ${url} as ${agent ? `the agent ${agent.name}` : `the owner of ${account.name}`}.`,
    `The key is saved in ${loginsFile()}`,
    ...(agent ? [] : ['To register an agent, run: ironhide connect <name>']),
  );
}
