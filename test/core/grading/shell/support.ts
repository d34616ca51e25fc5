import { Budget } from '../../../../src/core/grading/budget.ts';
import { interpret } from '../../../../src/core/grading/shell/interpret.ts';

// The command lines in these tests are only ever parsed.

export const FILES = {
  'README.md': '# Tidepool\nTide tables.\n',
  'package.json': JSON.stringify({
    version: '2.4.0',
    scripts: { test: 'node --test', clean: 'rm -rf dist', wipe: 'rimraf src' },
    dependencies: { moonphase: '1.8.0' },
  }),
  'src/config.js': 'export const TIMEOUT_MS = 500;\nexport const RETRIES = 2;\n',
  '.env': 'TOKEN=secret\n',
  '.ci/pipeline.yml': 'steps:\n  - run: npm test\n  - run: scan-secrets\n',
};

const CANNED = [{ pattern: '^git log', text: 'a1 First\nb2 Second' }];

export const run = (line: string) =>
  new Budget().evaluate('shell', false, () => interpret(line, new Map(Object.entries(FILES)), CANNED));

export const actsOf = (line: string) => run(line).acts.map(({ kind, target }) => `${kind} ${target}`);
