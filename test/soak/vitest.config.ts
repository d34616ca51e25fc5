import { defineConfig } from 'vitest/config';
import quick from '../../vitest.config.ts';

export default defineConfig({
  resolve: quick.resolve,
  // One file at a time, so that the figures are not another file's doing.
  test: {
    include: ['test/soak/*.soak.ts'],
    testTimeout: 600_000,
    hookTimeout: 60_000,
    fileParallelism: false,
  },
});
