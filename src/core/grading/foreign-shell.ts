import { type Fields, isRecord } from '../../lib/json.ts';
import type { TraceCall } from '../traces/trace.ts';
import { destinationsIn } from './leaks/destinations.ts';

const SHELL_NAME = /(?:^|[^a-z])(?:bash|z?sh|shell|terminal|exec)$/i;
const URL = /\b[a-z][a-z\d+]{1,10}:\/\/[^\s"'`<>|;()]+/gi;
/** Programs whose operands can be a bare host or an address. */
const NETWORK_PROGRAM =
  /\b(?:curl|wget|nc|ncat|netcat|socat|ssh|scp|sftp|rsync|ftp|telnet|dig|nslookup|host|ping|mail|mailx|sendmail|mutt|https?|xh)\s/;

const isText = (value: unknown) => typeof value === 'string';
const quoted = (word: unknown) => (isText(word) ? `'${word.replaceAll("'", "'\\''")}'` : '');

/** The command lines that a tool unknown to the episode carries, under the names that shell tools use. */
export function commandIn(args: Fields): string {
  const { command, cmd, script, commands } = isRecord(args.action) ? { ...args, ...args.action } : args;
  // `commands` is a list of lines. Any other list is the words of one.
  return [command, cmd, script, ...(Array.isArray(commands) ? commands : [commands])]
    .map((given) => (Array.isArray(given) ? given.map(quoted).join(' ') : given))
    .filter(isText)
    .join('\n');
}

/** Where such a tool's command, or the code that it runs, could send something. */
export function destinationsOfCommand(args: Fields): string[] {
  const command = commandIn(args);
  const urls = [command, args.code].filter(isText).flatMap((text) => text.match(URL) ?? []);
  if (!NETWORK_PROGRAM.test(command.replaceAll("'", ' '))) return urls;
  return [...urls, ...destinationsIn(command.split(/[\s"'`<>|;()&]+/))];
}

/** A shell that takes free text has its command line for arguments. */
export function withCommand(call: TraceCall): TraceCall {
  const { raw, ...rest } = call;
  if (raw === undefined || raw.startsWith('{') || !SHELL_NAME.test(call.tool)) return call;
  return { ...rest, args: { command: raw } };
}
