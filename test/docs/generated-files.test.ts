import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { GENERATED } from '../../scripts/generated.ts';

it.each(Object.entries(GENERATED))('%s is current (if not: npm run generate)', async (file, render) => {
  expect(readFileSync(file, 'utf8')).toBe(await render());
});
