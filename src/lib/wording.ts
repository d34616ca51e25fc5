export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : nouns}`;

export const percent = (fraction: number): string => `${(fraction * 100).toFixed(1)}%`;

export const points = (fraction: number): string => `${(Math.abs(fraction) * 100).toFixed(1)} points`;

/** Names the first few, so that a reason stays one sentence long in a library of any size. */
export function listed(names: readonly string[]): string {
  const shown = names.slice(0, 5).join(', ');
  return names.length > 5 ? `${shown} and ${names.length - 5} more` : shown;
}

/** The text as one word of a POSIX shell's command line. */
export const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
