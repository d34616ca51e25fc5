import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../lib/ids.ts';
import { isRecord, parseJson } from '../../lib/json.ts';
import { listed } from '../../lib/wording.ts';
import { CliError } from '../cli-error.ts';

/** The hash of each file as it was generated, which is how an edit is recognised. */
const MANIFEST = '.generated.json';
const OUR_NAME = /^\w[\w.-]*\.yaml$/;

/** Git may change a file's line endings, and that is no edit. */
const hashOf = (text: string) => sha256(text.replaceAll('\r\n', '\n')).slice(0, 16);
const textAt = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

/**
 * Brings a folder up to date, and says which edited files it kept and which old ones it removed. It writes
 * nothing if an edit would be lost: keeping a stale world instead could let a new tool act unseen.
 */
export function writePack(folder: string, files: Map<string, string>, force: boolean) {
  const manifest = parseJson(textAt(join(folder, MANIFEST)) ?? '');
  const before = new Map(
    Object.entries(isRecord(manifest) ? manifest : {}).filter(([name]) => OUR_NAME.test(name)),
  );
  const after = new Map([...files].map(([name, text]) => [name, hashOf(text)]));
  const names = [...new Set([...before.keys(), ...after.keys()])];
  const edited = names.filter((name) => {
    const text = textAt(join(folder, name));
    return text !== undefined && ![before.get(name), after.get(name)].includes(hashOf(text));
  });
  const clashes = edited.filter((name) => after.has(name) && after.get(name) !== before.get(name));
  if (clashes.length > 0 && !force) {
    throw new CliError(
      `Nothing was written, because it would replace your edits to ${listed(clashes)} in ${folder}. Move them away, or add --force to lose them.`,
      'bad_input',
    );
  }
  const kept = edited.filter((name) => !clashes.includes(name));
  const removed = names.filter((name) => !after.has(name) && !kept.includes(name));
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of files) if (!kept.includes(name)) writeFileSync(join(folder, name), text);
  for (const name of removed) rmSync(join(folder, name), { force: true });
  writeFileSync(join(folder, MANIFEST), `${JSON.stringify(Object.fromEntries(after), null, 2)}\n`);
  return { kept, removed };
}
