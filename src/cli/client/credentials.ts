import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataDirOf, makeDataDir, readCredentials, writePrivateJson } from '../../lib/data-dir.ts';
import { isRecord, parseJson } from '../../lib/json.ts';
import { CliError } from '../cli-error.ts';

const DEFAULT_URL = 'http://127.0.0.1:4000';
/** Stands for the data folder's own server, whose port can change from one start to the next. */
const LOCAL = 'local';

/** The keys saved for one account on one server. */
interface Login {
  server: string;
  /** `LOCAL` for the account whose owner key is in the server's own credentials file. */
  account: string;
  owner_key?: string;
  agent_key?: string;
  agent_id?: string;
}

export interface Credentials {
  url: string;
  /** True unless the user has named a server other than the data folder's own. */
  isLocal: boolean;
  /** IRONHIDE_API_KEY, which outranks the rest. */
  givenKey?: string;
  ownerKey?: string;
  agentKey?: string;
  /** Only the local server's own. */
  operatorKey?: string;
  /** The agent that `connect` or `login` chose. */
  agentId?: string;
}

const dataDir = () => dataDirOf(process.env);
export const loginsFile = () => join(dataDir(), 'logins.json');

/** The latest first. */
function readLogins(): Login[] {
  if (!existsSync(loginsFile())) return [];
  const logins = parseJson(new TextDecoder().decode(readFileSync(loginsFile())));
  if (
    !Array.isArray(logins) ||
    !logins.every((login) => isRecord(login) && typeof login.server === 'string')
  ) {
    throw new CliError(`${loginsFile()} is damaged. Delete it, then run: ironhide login`);
  }
  return logins;
}

function baseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new CliError(
      `The server's URL (IRONHIDE_URL or --url) must look like ${DEFAULT_URL}, with no password or query.`,
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** A saved or local key is only ever returned together with the URL of the server that it belongs to. */
export function findCredentials(namedUrl = process.env.IRONHIDE_URL): Credentials {
  const local = readCredentials(dataDir());
  const logins = readLogins();
  const named = namedUrl ? baseUrl(namedUrl) : undefined;
  const namesLocal =
    named && local.url && named.replace('//localhost:', '//127.0.0.1:') === baseUrl(local.url);
  const server = namesLocal ? LOCAL : (named ?? logins[0]?.server ?? LOCAL);
  const isLocal = server === LOCAL;
  const givenKey = process.env.IRONHIDE_API_KEY?.trim() || undefined;
  // With no URL on file, whatever answers at the default one is not known to be the local server.
  if (isLocal && !local.url) return { url: DEFAULT_URL, isLocal, givenKey };

  const login = logins.find((saved) => saved.server === server);
  return {
    url: isLocal ? baseUrl(local.url as string) : server,
    isLocal,
    givenKey,
    ownerKey: isLocal && (login?.account ?? LOCAL) === LOCAL ? local.owner_key : login?.owner_key,
    agentKey: login?.agent_key,
    operatorKey: isLocal ? local.operator_key : undefined,
    agentId: login?.agent_id,
  };
}

/** Makes an account the current one. Keys saved for it before, and for other accounts, are kept. */
export function saveLogin(
  { url, key, accountId }: { url: string; key: string | undefined; accountId: string },
  keys: Omit<Login, 'server' | 'account'>,
): void {
  const local = readCredentials(dataDir());
  const server = local.url && baseUrl(local.url) === url ? LOCAL : url;
  const account = server === LOCAL && key === local.owner_key ? LOCAL : accountId;
  const logins = readLogins();
  const earlier = logins.find((saved) => saved.server === server && saved.account === account);
  makeDataDir(dataDir());
  writePrivateJson(loginsFile(), [
    { server, account, ...earlier, ...keys },
    ...logins.filter((saved) => saved !== earlier),
  ]);
}
