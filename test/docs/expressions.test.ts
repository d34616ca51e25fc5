import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { checkPacks } from '../../src/core/packs/check.ts';
import { packOf } from '../core/packs/support.ts';

it('grades the examples of the shell episode in docs/expressions.md', () => {
  const episode = /```yaml\n(id: tidy-notes.*?)```/s.exec(readFileSync('docs/expressions.md', 'utf8'))?.[1];
  expect(checkPacks([packOf({ 'wipe.yaml': episode })])).toMatchObject({ examples: 3, problems: [] });
});
