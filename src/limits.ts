/** Every stated limit. docs/security.md lists them for users. */
export const LIMITS = {
  bodyBytes: 10 * 1024 * 1024,
  jsonDepth: 100,
  callsPerRun: 5000,
} as const;
