import { plainForm, unescapeText } from './escapes.ts';
import { decodeRadixes } from './radix.ts';
import { spelledOut } from './spelling.ts';
import { stringsIn } from './strings.ts';

/** How many encodings of each kind may be stacked. It bounds depth alone: no part of a layer is left out. */
const MAX_LAYERS = 12;
/** In text past this length, deeply stacked escapes are all undone before it is read again. */
const LONG_TEXT = 256 * 1024;
const ESCAPE_LAYERS_ALWAYS_READ = 1;

/**
 * All the text in a value as it stands, and then what it says as each layer of encoding is taken off.
 * Layers are made one at a time, so that a large text is never held at every depth at once.
 */
export function* readingsOf(value: unknown): Generator<string> {
  let reading = plainForm(textIn(value));
  const spelt = spelledOut(reading);
  if (spelt) yield spelt;
  for (let layer = 0; reading !== ''; layer++) {
    yield reading;
    if (layer === MAX_LAYERS) return;
    let isUnread = false;
    for (let depth = 0; depth < MAX_LAYERS - layer; depth++) {
      const unescaped = unescapeText(reading);
      if (unescaped === reading) break;
      reading = plainForm(unescaped);
      isUnread = depth >= ESCAPE_LAYERS_ALWAYS_READ && reading.length > LONG_TEXT;
      if (!isUnread) yield reading;
    }
    if (isUnread) yield reading;
    reading = plainForm(decodeRadixes(reading));
  }
}

function textIn(value: unknown): string {
  const { values, keys } = stringsIn(value);
  return values.concat(keys).join('\n');
}
