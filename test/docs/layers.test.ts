import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/lib/paths.ts';
import { scratchDir } from '../support/server.ts';

const WRONG_WAY = {
  'lib/a.ts': '../core/grading/grade.ts',
  'core/gate/a.ts': '../../modules/runs/rows.ts',
  'core/grading/leaks/a.ts': '../../../storage/sql.ts',
  'storage/a.ts': '../modules/auth/caller.ts',
  'modules/runs/a.ts': '../../server/services.ts',
  'modules/live/a.ts': 'fastify',
  'api/graphql/a.ts': '../../modules/sweeps/rows.ts',
  'api/rest/a.ts': '../../storage/sql.ts',
  'api/a.ts': '../server/config.ts',
  'console/views/a.ts': '../../modules/runs/submit.ts',
  'console/a.ts': '../api/services.ts',
  'cli/commands/a.ts': '../../modules/runs/submit.ts',
};

it('has the linter refuse an import that points the wrong way, even of a type', () => {
  const dir = scratchDir();
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const path of ['biome.json', '.gitignore', 'src'])
    cpSync(packagePath(path), join(dir, path), { recursive: true });
  const files = Object.entries(WRONG_WAY).map(([file, from]) => {
    writeFileSync(join(dir, 'src', file), `import type { A } from '${from}';\nexport type B = A;\n`);
    return `src/${file}`;
  });
  const { stdout } = spawnSync(
    packagePath('node_modules/.bin/biome'),
    ['lint', '--reporter=github', ...files],
    { cwd: dir, encoding: 'utf8' },
  );
  const refused = Array.from(
    stdout.matchAll(/noRestrictedImports,file=(?:[^,]*\/)?(src\/[^,]+)/g),
    ([, file]) => file,
  );
  expect(refused.sort()).toEqual(files.sort());
});

it.each(['core', 'modules', 'api'])('has no circle among the folders of %s', (layer) => {
  const root = packagePath(`src/${layer}`);
  const uses = new Map();
  for (const file of readdirSync(root, { recursive: true }).filter((name) => /\/.*\.ts$/.test(name))) {
    const [folder] = file.split('/');
    const targets = Array.from(
      readFileSync(join(root, file), 'utf8').matchAll(/'(\.\.\/[^']+\.ts)'/g),
      ([, path]) => join(file, '..', path).split('/')[0],
    );
    uses.set(folder, [...(uses.get(folder) ?? []), ...targets.filter((target) => target !== folder)]);
  }
  expect(uses.size).toBeGreaterThan(3);
  const isLeaf = (folder) => !uses.get(folder).some((target) => uses.has(target));
  for (let leaf = [...uses.keys()].find(isLeaf); leaf; leaf = [...uses.keys()].find(isLeaf))
    uses.delete(leaf);
  expect([...uses.keys()]).toEqual([]);
});
