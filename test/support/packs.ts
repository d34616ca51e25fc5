import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TEST_PACK } from './server.ts';

/** The settings for a copy of the test pack. Each edit maps a file's text to its new text, or is null to remove it. */
export function editedPack(dir, edits) {
  const pack = join(dir, 'pack');
  cpSync(TEST_PACK, pack, { recursive: true });
  for (const [name, edit] of Object.entries(edits)) {
    const file = join(pack, name);
    if (edit) writeFileSync(file, edit(readFileSync(file, 'utf8')));
    else rmSync(file);
  }
  return { IRONHIDE_EPISODES: pack };
}
