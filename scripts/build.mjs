// Generates both Prisma clients from the one schema, then bundles src/ into dist/.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, resolve } from 'node:path';
import { completeInstall } from './install.mjs';
import { hashOf, markBuilt, unlessCurrent } from './stamps.mjs';

function generateClients() {
  const postgresql = readFileSync('prisma/schema.prisma', 'utf8')
    .replace(/generator pothos \{.*?\}/s, '')
    .replace('generated/sqlite', 'generated/postgresql')
    .replace('provider = "sqlite"', 'provider = "postgresql"');
  writeFileSync('prisma/postgresql.prisma', postgresql);
  const prisma = createRequire(import.meta.url).resolve('prisma/build/index.js');
  const PATH = resolve('node_modules/.bin') + delimiter + process.env.PATH;
  // Generating needs no schema engine. Naming any existing file stops Prisma from downloading one.
  const env = {
    ...process.env,
    PATH,
    CHECKPOINT_DISABLE: '1',
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  };
  for (const schema of ['prisma/schema.prisma', 'prisma/postgresql.prisma']) {
    execFileSync(process.execPath, [prisma, 'generate', '--schema', schema], {
      env,
      stdio: 'pipe',
    });
  }
}

if (process.env.npm_lifecycle_event === 'prepare') completeInstall();
// Imported late, because it may only just have been installed.
const { build } = await import('esbuild');

unlessCurrent(
  'src/storage/generated/.stamp',
  hashOf(['prisma/schema.prisma', 'package-lock.json']),
  generateClients,
);

const PRODUCTION = { 'process.env.NODE_ENV': '"production"' };

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: {
    cli: 'src/cli/main.ts',
    'grading-worker': 'src/modules/grading/grading-worker.ts',
    'sqlite-worker': 'src/storage/sqlite/worker.ts',
  },
  outdir: 'dist',
  bundle: true,
  // Each command loads only the chunks that it needs.
  splitting: true,
  // React and the charts only render a report, so they are bundled and not installed.
  external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
  define: PRODUCTION,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  logLevel: 'warning',
});
await build({
  entryPoints: { console: 'src/console/main.tsx', index: 'src/console/index.html' },
  outdir: 'dist/console',
  loader: { '.html': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  define: PRODUCTION,
  logLevel: 'warning',
});
markBuilt();
