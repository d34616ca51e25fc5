/** Controls, invisible format characters (bidi overrides among them), lone surrogates and noncharacters. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/**
 * Makes untrusted text one visible line, safe for a terminal, a header or XML's character set.
 * Characters are spelled out and not dropped, since a hidden one may be the evidence.
 */
export function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => SHORT_ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** `printable`, cut to at most `length` UTF-16 units without splitting a character. */
export function clipped(text: string, length: number): string {
  const shown = printable(text.slice(0, length + 1));
  return shown.length <= length ? shown : `${shown.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** Each line of the text, set off by a bar. */
export const quoted = (text: string): string[] =>
  text.trim() === ''
    ? []
    : text
        .trimEnd()
        .split(/\r?\n/)
        .map((line) => `  | ${line}`);
