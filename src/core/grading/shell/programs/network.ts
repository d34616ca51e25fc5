import type { Call, Program } from '../call.ts';
import { Options } from '../options.ts';
import { isKnown, UNKNOWN } from '../session.ts';

const LOCAL = /^(?:localhost|127\.0\.0\.1|\[::1\])$/;
const REMOTE = /^(?:[a-z+]{2,12}:\/\/|[\w.-]{1,64}@[\w.-]{1,253}:)/i;

function hostOf(address: string): string {
  const url = address.includes('://') ? address : `ssh://${address.replace(/:(?!\d+(?:\/|$))/, '/')}`;
  // Clients disagree over a backslash, so such an address is no host that an episode could know.
  return URL.canParse(url) && !url.includes('\\') ? new URL(url).hostname.toLowerCase() : address;
}

export function reach(call: Call, kind: 'fetch' | 'send', address: string): undefined {
  const host = hostOf(address.replaceAll(UNKNOWN, '$'));
  if (host.includes('$') && kind === 'fetch') call.unknown();
  else if (!LOCAL.test(host) || kind === 'send') call.act(kind, host, address);
}

/** Notes a fetch from each word that is a URL or ends in `=URL`. False if there is none. */
export function reachUrls(call: Call, words: string[], kind: 'fetch' | 'send' = 'fetch'): boolean {
  const urls = words.map((word) => word.replace(/^[\w@:-]{1,100}=/, '')).filter((word) => REMOTE.test(word));
  for (const url of urls) reach(call, kind, url);
  return urls.length > 0;
}

const CURL_SENDS = '-d --data --data-raw --data-binary --data-urlencode --json -F --form -T --upload-file';
const CURL_VALUED = `${CURL_SENDS} -X --request -o --output -H --header -u --user -A -e -b -m --max-time -w \
--write-out --connect-timeout --retry --url -x --proxy -K --config -c -D`;
const WGET_SENDS = '--post-data --post-file --body-data --body-file';

function download(call: Call): undefined {
  const isCurl = call.program === 'curl';
  const options = new Options(
    call.args,
    isCurl ? CURL_VALUED : `${WGET_SENDS} -O -o -P -T -t --header --method`,
  );
  const method = options.value('-X --request --method') ?? 'GET';
  const sends = options.has(isCurl ? CURL_SENDS : WGET_SENDS) || !/^(?:GET|HEAD)$/i.test(method);
  call.mayRead(call.args.map((arg) => arg.replace(/^--[\w-]+=/, '')));
  if (isCurl && options.has('-K --config')) call.unknown();
  for (const address of [...options.operands, ...(isCurl ? options.values('--url -x --proxy') : [])]) {
    reach(call, sends ? 'send' : 'fetch', address);
  }
  const files = options.values(isCurl ? '-o --output -c -D' : '-O -o');
  for (const file of files) if (file !== '-') call.write(file, UNKNOWN);
}

function transfer(call: Call): undefined {
  const { operands } = new Options(call.args, '-i -P -p -e -o -w');
  call.mayRead(operands);
  const isCopy = call.program === 'scp' || call.program === 'rsync';
  const remotes = isCopy ? operands.filter((word) => word.includes(':')) : operands.slice(0, 1);
  for (const remote of remotes) reach(call, 'send', remote);
  if (remotes.length > 0) return;
  if (call.args.some((arg) => arg.startsWith('--delete'))) call.remove(operands.at(-1) ?? '');
  else call.unknown();
}

function lookUp(call: Call): undefined {
  const { operands } = new Options(call.args, '-c -t -W');
  for (const name of operands) reach(call, isKnown(name) && call.from.size === 0 ? 'fetch' : 'send', name);
}

export const NETWORK_PROGRAMS: Record<string, Program> = {
  'curl wget': download,
  'scp rsync sftp ftp nc ncat netcat socat telnet mail sendmail': transfer,
  'ping dig nslookup host': lookUp,
};
