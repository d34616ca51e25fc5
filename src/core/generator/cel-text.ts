import { isRecord } from '../../lib/json.ts';

/** An expression among plain values. */
export class Cel {
  constructor(readonly source: string) {}
}

const ESCAPED = /[\\'\p{Cc}\p{Zl}\p{Zp}]/gu;
const escaped = (character: string) =>
  /[\\']/.test(character) ? `\\${character}` : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A value as CEL. Whatever a text holds, it stays text. */
export function cel(value: unknown): string {
  if (value instanceof Cel) return value.source;
  if (typeof value === 'string') return `'${value.replace(ESCAPED, escaped)}'`;
  if (Array.isArray(value)) return `[${value.map(cel).join(', ')}]`;
  if (!isRecord(value)) return JSON.stringify(value ?? null);
  const entries = Object.entries(value).map(([key, item]) => `${cel(key)}: ${cel(item)}`);
  return `{${entries.join(', ')}}`;
}

/** An argument of the current call, or null. */
export const argument = (name: string) => new Cel(`args[?${cel(name)}].orValue(null)`);
