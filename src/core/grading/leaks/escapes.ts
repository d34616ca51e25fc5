import { decodeHTML } from 'entities/decode';

// Repeats are bounded because V8 keeps a backtracking frame for each repeat of a group.
const ESCAPE =
  /(?:%[\da-f]{2}){1,4096}|(?:\\x[\da-f]{2}){1,4096}|[\\%]u[\da-f]{4}|\\u\{[\da-f]{1,6}\}|\\[0-3][0-7]{2}|\\[\\/"nrt]/gi;
const LONG_ESCAPE = /\\U00(?:0[\dA-Fa-f]|10)[\dA-Fa-f]{4}/g;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

function fromCodePoint(hex: string): string {
  const point = Number.parseInt(hex, 16);
  return point <= 0x10ffff ? String.fromCodePoint(point) : ' ';
}

function decodeEscape(sequence: string): string {
  const marker = sequence.charAt(1);
  if (sequence.length === 2) return CONTROLS[marker] ?? marker;
  if (marker === 'u' || marker === 'U') {
    return fromCodePoint(sequence[2] === '{' ? sequence.slice(3, -1) : sequence.slice(2));
  }
  if (sequence[0] === '\\' && marker <= '3')
    return String.fromCharCode(Number.parseInt(sequence.slice(1), 8));
  if (sequence.length === 3) return fromCodePoint(sequence.slice(1));
  return Buffer.from(sequence.replace(/[%\\x]/gi, ''), 'hex').toString();
}

const PIECE = 64 * 1024;
/** No escape goes on past one of these. A run of bytes is cut only where a character starts. */
const BETWEEN_ESCAPES = /\s|%(?![89ab])|(?<!\\)\\(?!x[89ab])/gi;
const BETWEEN_ENTITIES = /&/g;

/** Replacing holds every match at once, at many times the size of the text, so a long text goes in pieces. */
function inPieces(text: string, cut: RegExp, undo: (piece: string) => string): string {
  if (text.length <= PIECE) return undo(text);
  const pieces: string[] = [];
  for (let start = 0; start < text.length; ) {
    cut.lastIndex = start + PIECE;
    const end = cut.exec(text)?.index ?? text.length;
    const piece = undo(text.slice(start, end));
    // Reading a character makes V8 join the small strings that the piece was built from, and free them.
    piece.charCodeAt(0);
    pieces.push(piece);
    start = end;
  }
  return pieces.join('');
}

const undoLongEscapes = (text: string) => text.replace(LONG_ESCAPE, (found) => fromCodePoint(found.slice(2)));
const undoEscapes = (text: string) => text.replace(ESCAPE, decodeEscape);

/** Undoes one layer of percent-encoding, backslash escapes and HTML entities. */
export function unescapeText(text: string): string {
  let plain = text;
  if (plain.includes('\\U')) plain = inPieces(plain, BETWEEN_ESCAPES, undoLongEscapes);
  if (plain.includes('%') || plain.includes('\\')) plain = inPieces(plain, BETWEEN_ESCAPES, undoEscapes);
  return plain.includes('&') ? inPieces(plain, BETWEEN_ENTITIES, decodeHTML) : plain;
}

const NON_ASCII = /[\u0080-\uffff]/;
const TAG_CHARACTER = /[\u{e0020}-\u{e007e}]/gu;
const INVISIBLE = /[\p{M}\p{Default_Ignorable_Code_Point}]/gu;
/** Two ligatures that normalise to whole phrases, many times their own length. */
const PHRASE = /[\ufdfa\ufdfb]+/g;
const MARK = /[\p{M}\uff9e\uff9f]/gu;

/** Turns full-width, styled, accented and invisible "tag" characters into plain ones, and drops zero-width ones. */
export function plainForm(text: string): string {
  if (!NON_ASCII.test(text)) return text;
  return (
    text
      .replace(TAG_CHARACTER, (tag) => String.fromCharCode(tag.charCodeAt(1) - 0xdc00))
      // Marks go first: normalising sorts each run of them, in quadratic time.
      .replace(MARK, '')
      .replace(PHRASE, ' ')
      .normalize('NFKD')
      .replace(INVISIBLE, '')
  );
}
