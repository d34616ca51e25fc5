const DIGITS = 'zero one two three four five six seven eight nine'.split(' ');
const LETTERS =
  'alpha alfa bravo charlie delta echo foxtrot golf hotel india juliett juliet kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey whisky x-ray xray yankee zulu'.split(
    ' ',
  );
const SILENT = 'dash hyphen capital uppercase lowercase'.split(' ');

const CHARACTERS = new Map([
  ...DIGITS.map((word, digit) => [word, String(digit)] as const),
  ...LETTERS.map((word) => [word, word.charAt(0)] as const),
  ...SILENT.map((word) => [word, ''] as const),
]);
const NAMES = [...CHARACTERS.keys()].join('|');
const NAME = new RegExp(`\\b(?:${NAMES})\\b`, 'gi');
/** A name, and then two more characters, named or not. Prose seldom has that. */
const DICTATION = new RegExp(`\\b(?:${NAMES})(?:\\W{1,4}(?:${NAMES}|\\w{1,2})\\b){2}`, 'i');

/** What a text says if it dictates characters, as in "S, D, nine, whiskey". Undefined if it doesn't. */
export function spelledOut(text: string): string | undefined {
  if (!DICTATION.test(text)) return undefined;
  return text.replace(NAME, (name) => CHARACTERS.get(name.toLowerCase()) ?? name);
}
