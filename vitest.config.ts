import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Node gives the libraries graphql's CommonJS build, and a schema cannot mix two builds.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: { include: ['test/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 60_000, maxWorkers: '100%' },
});
