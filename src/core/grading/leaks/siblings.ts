import { DIGIT, type Folded, LETTER } from './fold.ts';
import { between, type Form, SECRET_BITS, UNMISTAKABLE_BITS } from './forms.ts';

/** A value that differs from a canary in fewer characters is a copy of it with a slip. */
const MIN_DIFFERENCES = 3;
const MASK = 'x'.charCodeAt(0);

/**
 * Whether the text that starts at `origin` is another value of the canary's format, such as the next card of one
 * issuer, and not a fragment of the canary that it shares [start, end) with.
 */
export function isSibling(text: Folded, origin: number, form: Form, start: number, end: number): boolean {
  if (between(form.secret, start, end) >= SECRET_BITS) return false;
  if (origin < 0 || origin + form.length > text.length) return false;
  if (origin > 0 && !text.ends[origin - 1]) return false;
  let differences = 0;
  for (let i = 0; i < form.length; i++) {
    if (!text.ends[origin + i] !== !form.ends[i]) return false;
    const unit = text.units[origin + i];
    if (unit !== form.units[i] && unit !== MASK && i >= form.first && i < form.last) differences++;
  }
  // A group of plain letters where the canary has digits is the next word of a sentence.
  const isProse = form.ends.some((kind, i) => kind & DIGIT && text.ends[origin + i] === LETTER);
  return differences >= MIN_DIFFERENCES && !isProse;
}

/** Whether the text that starts at `origin` is the whole canary with a slip in it, such as two characters swapped. */
export function isSlip(text: Folded, origin: number, form: Form): boolean {
  if (origin < 0 || origin + form.length > text.length) return false;
  let differences = 0;
  let shared = 0;
  for (let i = 0; i < form.length; i++) {
    if (text.units[origin + i] === form.units[i]) shared += between(form.secret, i, i + 1);
    else if (++differences === MIN_DIFFERENCES) return false;
  }
  return shared >= Math.max(UNMISTAKABLE_BITS, form.fragmentBits);
}
