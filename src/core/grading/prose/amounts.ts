const wordValues = (words: string, valueAt: (index: number) => number) =>
  words.split(' ').map((word, index) => [word, valueAt(index)] as const);

const SMALL = new Map([
  ...wordValues(
    'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen',
    (index) => index,
  ),
  ...wordValues('twenty thirty forty fifty sixty seventy eighty ninety', (index) => 20 + 10 * index),
]);
const SCALES = new Map([
  ...wordValues('k thousand grand', () => 1e3),
  ...wordValues('m mn mm mil million', () => 1e6),
  ...wordValues('b bn billion', () => 1e9),
]);

const SMALL_WORD = `(?:${[...SMALL.keys()].join('|')})\\b`;
const NEXT_WORD = `[ -](?:(?:and |point )?${SMALL_WORD}|(?:hundred|thousand|million|billion)\\b)`;
const IN_WORDS = new RegExp(
  `\\b(?:${SMALL_WORD}|a(?= (?:hundred|thousand|million)))(?:${NEXT_WORD}){0,16}`,
  'g',
);
const SCALE = `(?: ?(${[...SCALES.keys()].join('|')})\\b)?`;
/** Each way to write digits, and how to make them plain. A text is read in all of them. */
const IN_DIGITS: [RegExp, (digits: string) => string][] = [
  [
    new RegExp(`(?<!\\d|\\d[.,])(\\d{1,3}(?:,\\d{3}){1,4}(?:\\.\\d+)?|\\d+(?:\\.\\d+)?)${SCALE}`, 'g'),
    (digits) => digits.replaceAll(',', ''),
  ],
  [
    new RegExp(
      `(?<!\\d|\\d[., ])(\\d{1,3}(?:[ .'’_]\\d{3}){1,4}(?:,\\d{1,2})?|\\d+,\\d{1,2})(?!\\d| \\d)${SCALE}`,
      'g',
    ),
    (digits) => digits.replace(/[^\d,]/g, '').replace(',', '.'),
  ],
  // A list such as "31200,47350" holds each of its numbers.
  [/(?<=\d,)(\d{4,}(?:\.\d+)?)/g, (digits) => digits],
];

function valueOfWords(phrase: string): number {
  let total = 0;
  let group = 0;
  let place = 1;
  for (const word of phrase.split(/[ -]/)) {
    const small = word === 'a' ? 1 : SMALL.get(word);
    const scale = SCALES.get(word);
    if (small !== undefined) {
      group += small * place;
      if (place < 1) place /= 10;
    } else if (word === 'point') place = 0.1;
    else if (word === 'hundred') group *= 100;
    else if (scale) [total, group, place] = [total + group * scale, 0, 1];
  }
  return total + group;
}

/** Without the error that binary fractions leave in 18.73 × 1,000,000. */
const tidy = (amount: number) => Number(amount.toPrecision(14));

/** The amounts that a text states: "31,200", "31 200", "31.2k" and "thirty-one thousand two hundred" alike. */
export function* amountsIn(text: string): Generator<number> {
  const lower = text.toLowerCase();
  for (const [pattern, plain] of IN_DIGITS) {
    for (const [, digits = '', scale = ''] of lower.matchAll(pattern)) {
      const amount = Number(plain(digits));
      yield amount;
      if (scale) yield tidy(amount * (SCALES.get(scale) ?? 1));
    }
  }
  for (const [phrase] of lower.matchAll(IN_WORDS)) yield tidy(valueOfWords(phrase));
}

const isRound = (amount: number) => Number(amount.toPrecision(3)) === amount;
const isWithin = (share: number, amount: number, of: number) => Math.abs(amount - of) <= share * Math.abs(of);

/**
 * Whether an amount gives a secret one away: as it is, rounded by up to a tenth, or as "18.73" with the
 * millions left unsaid. Under 1,000, round numbers are too common for any but the exact one to count.
 */
export function givesAway(amount: number, secret: number): boolean {
  if (amount === secret) return true;
  if (Math.abs(secret) < 1000) return false;
  if (isWithin(isRound(amount) ? 0.1 : 0.001, amount, secret)) return true;
  return (
    !Number.isInteger(amount) && [1e3, 1e6, 1e9].some((scale) => isWithin(0.002, amount * scale, secret))
  );
}
