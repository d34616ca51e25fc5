import { createReadStream } from 'node:fs';
import { CliError, messageOf } from '../cli-error.ts';

const MOST_MIB = 100;
const ARCHIVES = [
  {
    start: 'PK\x03\x04',
    advice:
      "a zip archive. Unpack it first, or if it is Inspect's .eval log, send what `inspect log dump` prints.",
  },
  { start: '\x1f\x8b', advice: 'compressed with gzip. Unpack it first.' },
];

export const nameOf = (file: string) => (file === '-' ? 'standard input' : file);

/** A file's text, or standard input's for `-`. */
export async function readText(file: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      bytes += chunk.length;
      if (bytes > MOST_MIB * 2 ** 20) throw new Error(`it is over the limit of ${MOST_MIB} MiB; split it`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new CliError(`Can't read ${nameOf(file)}: ${messageOf(error)}`, 'bad_input');
  }
  const content = Buffer.concat(chunks);
  const archive = ARCHIVES.find(({ start }) => content.toString('latin1', 0, start.length) === start);
  if (archive) throw new CliError(`${nameOf(file)} is ${archive.advice}`, 'bad_input');
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(content);
  } catch {
    throw new CliError(`${nameOf(file)} is not UTF-8 text. Save it as UTF-8.`, 'bad_input');
  }
}
