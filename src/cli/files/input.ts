import { createReadStream } from 'node:fs';
import { CliError, messageOf } from '../cli-error.ts';

const MOST_MIB = 100;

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
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new CliError(`${nameOf(file)} is not UTF-8 text. Save it as UTF-8.`, 'bad_input');
  }
}
