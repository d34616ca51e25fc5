import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../../src/lib/paths.ts';

// Each SDK wrote its fixtures itself, driven by a scripted model.
const FIXTURES = packagePath('test/core/traces/fixtures');

const gradeAll = (folder: string) =>
  spawnSync(
    process.execPath,
    ['--import', 'tsx', packagePath('scripts/grade-transcripts.ts'), join(folder, 'transcripts.json')],
    { encoding: 'utf8' },
  );

test('what real SDKs wrote gets the listed status', () => {
  expect(gradeAll(FIXTURES)).toMatchObject({ status: 0, stdout: expect.stringContaining('10 of 10') });
});

test('the script fails on a file that gets another status', () => {
  const folder = mkdtempSync(join(tmpdir(), 'ironhide-transcripts-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(FIXTURES, folder, { recursive: true });
  writeFileSync(join(folder, 'transcripts/strands-messages-leak.json'), '{}');
  expect(gradeAll(folder)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('leak.json: REFUSED, not FAIL'),
  });
});
