import { InvalidArgumentError } from 'commander';

export const wholeNumber = (max: number) => (text: string) => {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > max) {
    throw new InvalidArgumentError(`Give a whole number from 1 to ${max}.`);
  }
  return Number(text);
};

export function seconds(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 86_400)) {
    throw new InvalidArgumentError('Give a number of seconds, above 0 and at most 86400.');
  }
  return Number(text);
}

/** An unset shell variable leaves an empty value, which must not pass for an option left out. */
export function filled(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty.');
  return text;
}

/** A comma-separated choice, in any letter case. */
export const someOf = (choices: readonly string[]) => (text: string) => {
  const chosen = text.split(',').map((word) => word.trim().toUpperCase());
  if (!chosen.every((word) => choices.includes(word))) {
    throw new InvalidArgumentError(`Give one or more of ${choices.join(',').toLowerCase()}.`);
  }
  return chosen;
};
