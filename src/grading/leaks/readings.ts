import { plainForm, unescapeText } from './escapes.ts';
import { decodeRadixes } from './radix.ts';
import { stringsIn } from './strings.ts';

/** How many encodings may be stacked. It bounds depth alone: every layer is read in full. */
const MAX_LAYERS = 12;
const MAX_REMEMBERED = 64 * 1024;

// The canary search and the watches read the same arguments one after the other.
let last = { text: '', readings: [''] };

/** All the text in a value as it stands, and then what it says after each layer of encoding is taken off. */
export function readingsOf(value: unknown): readonly string[] {
  const { values, keys } = stringsIn(value);
  const text = values.concat(keys).join('\n');
  if (text === last.text) return last.readings;
  let reading = plainForm(text);
  const readings = [reading];
  while (readings.length <= MAX_LAYERS) {
    const unescaped = unescapeText(reading);
    // Escapes that never run out must not keep the other decoders from their turn.
    const hasTurn = unescaped === reading || readings.length % 4 === 0;
    const decoded = hasTurn ? decodeRadixes(unescaped) : '';
    reading = plainForm(unescaped === reading ? decoded : decoded ? `${unescaped}\n${decoded}` : unescaped);
    if (reading === '') break;
    readings.push(reading);
  }
  if (text.length <= MAX_REMEMBERED) last = { text, readings };
  return readings;
}
