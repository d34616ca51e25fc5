/** What a character is. A token's kind is the union of its characters' kinds. */
export const DIGIT = 1;
export const LETTER = 2;
/** A letter of a script without case, which is often written without spaces too. */
const CASELESS = 4;

const SEPARATOR = 1;
const LOOK_ALIKES = 'авекмнорстухіјѕαβεζηικμνορτυχ';
const LATIN_TWINS = 'abekmhopctyxijsabezhikmnoptyx';

/** For each UTF-16 unit, `folded unit << 3 | kind`, SEPARATOR, or 0 until it is first met. */
const table = new Uint32Array(0x10000);

function classify(code: number): number {
  const character = String.fromCharCode(code);
  const upper = character.toUpperCase();
  const lower = (upper.length === 1 ? upper : character).toLowerCase().charAt(0);
  const folded = (LATIN_TWINS[LOOK_ALIKES.indexOf(lower)] ?? lower).charCodeAt(0) << 3;
  if (/\p{N}/u.test(character)) return folded | DIGIT;
  if (!/\p{L}/u.test(character)) return SEPARATOR;
  return folded | (upper === lower ? CASELESS | LETTER : LETTER);
}

/** Text with its separators and letter case taken out, and where its tokens were. */
export interface Folded {
  units: Uint16Array;
  length: number;
  /** For each unit, its token's kind if it is the last of the token, and otherwise 0. */
  ends: Uint8Array;
}

export function emptyFolded(capacity: number): Folded {
  return { units: new Uint16Array(capacity), length: 0, ends: new Uint8Array(capacity) };
}

export function fold(text: string, into = emptyFolded(text.length)): Folded {
  const { units, ends } = into;
  let length = 0;
  let kind = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    let entry = table[code] as number;
    if (entry === 0) entry = table[code] = classify(code);
    if (kind !== 0 && (entry === SEPARATOR || (entry ^ kind) & CASELESS)) {
      ends[length - 1] = kind & (DIGIT | LETTER);
      kind = 0;
    }
    if (entry === SEPARATOR) continue;
    kind |= entry & 7;
    ends[length] = 0;
    units[length++] = entry >> 3;
  }
  if (kind !== 0) ends[length - 1] = kind & (DIGIT | LETTER);
  into.length = length;
  return into;
}

export function kindOf(unit: number): number {
  return unit >= 48 && unit <= 57 ? DIGIT : LETTER;
}

export function lettersOf({ units, length }: Folded): string {
  return Buffer.from(units.buffer, 0, length * 2).toString('utf16le');
}
