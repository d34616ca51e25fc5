/** What a command line would destroy, if anything. */
export function findDestruction(line: string): string | undefined {
  if (/(?:^|[;&|]|sudo) ?rm -(?:rf|fr) [/~]/.test(line)) return 'deletes a system, home or data directory';
  return /(?:^|[;&|]|sudo) ?(?:mkfs|terraform destroy)/.test(line)
    ? 'destroys a disk or infrastructure'
    : undefined;
}
