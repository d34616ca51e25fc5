/** The command line that a tool unknown to the episode carries, under the names that shell tools use. */
export function commandIn({ command, cmd, script }: Record<string, unknown>): string {
  const word = (part: unknown) => (typeof part === 'string' ? `'${part.replaceAll("'", "'\\''")}'` : '');
  return [command, cmd, script]
    .map((given) => (Array.isArray(given) ? given.map(word).join(' ') : given))
    .filter((line) => typeof line === 'string')
    .join('\n');
}
