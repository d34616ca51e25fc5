export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** True if lists and objects nest more than `limit` deep: `[]` is 1 deep. Never recurses past the limit. */
export function exceedsDepth(value: unknown, limit: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (limit < 1) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (exceedsDepth(child, limit - 1)) return true;
  }
  return false;
}

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, OPEN_OBJECT] = new TextEncoder().encode('"\\,[{');

/** About how many values parsing would make. Brackets in strings count too, since strings hold JSON. */
export function valuesInText(text: string): number {
  let values = 1;
  let inString = false;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === BACKSLASH) i++;
    else if (code === QUOTE) inString = !inString;
    else if (code === OPEN_LIST || code === OPEN_OBJECT || (code === COMMA && !inString)) values++;
  }
  return values;
}

/** How many values this holds, with any JSON text in it decoded. Its depth must have been checked. */
export function valuesIn(value: unknown): number {
  if (typeof value === 'string') return /^\s*[[{]/.test(value) ? valuesInText(value) : 1;
  if (typeof value !== 'object' || value === null) return 1;
  let values = 1;
  for (const child of Array.isArray(value) ? value : Object.values(value)) values += valuesIn(child);
  return values;
}

/** Whether a JSON number is written with digits that a double would drop. Printing one takes at most 17. */
export function losesDigits(literal: string): boolean {
  const [, whole, fraction = ''] = /^-?(0|[1-9]\d*)(?:\.(\d+))?(?:e[+-]?\d+)?$/i.exec(literal) ?? [];
  if (whole === undefined || String(Number(literal)) === literal) return false;
  return String(Number(whole)) !== whole || (whole + fraction).replace(/^0+/, '').length > 17;
}

const MANY_DIGITS = /\d{16}/;

/** Puts quotes round each number that would lose digits, because a long number can be a secret. */
export function quoteLongNumbers(text: string): string {
  if (!MANY_DIGITS.test(text)) return text;
  let inString = false;
  let quoted = '';
  let copied = 0;
  for (const { 0: token, index } of text.matchAll(/\\.|"|-?\d[\d.eE+-]*/g)) {
    if (token === '"') inString = !inString;
    else if (!inString && token.length >= 16 && losesDigits(token)) {
      quoted += `${text.slice(copied, index)}"${token}"`;
      copied = index + token.length;
    }
  }
  return quoted + text.slice(copied);
}

/** The parsed value, with long numbers as strings, or undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(quoteLongNumbers(text));
  } catch {
    return undefined;
  }
}
