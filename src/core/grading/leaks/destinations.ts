import { MAILTO, MAX_ADDRESS, splitList, URL_START } from './addresses.ts';
import { plainForm, unescapeText } from './escapes.ts';
import { stringsIn } from './strings.ts';

export { TrustPolicy } from './trust.ts';

const ADDRESS =
  /^(?:"[^"]*"|[^\s@<>]+)@(?:[^\s@<>]+@)?(?:[^\s@<>/]+\.\p{L}[\p{L}\d-]+\.?|\[[\w.:]+\]|(?:\d{1,3}\.){3}\d{1,3})(?::\S*)?$/u;
/** A display name is quoted or a few words; more words make a sentence. */
const NAMED_ADDRESS =
  /^(?:"(?:[^"\\]|\\.)*"\s*|(?:[^\s<>]+\s+){0,4}[^\s<>]*)<([^<>]+)>$|^(\S+)\s*\([^()]*\)$/;
const SCHEMELESS = /^((?:[\p{L}\p{N}_-]{1,63}\.){1,40}([\p{L}\p{N}-]{1,63}))\.?(?::\d{1,5})?([/?#]|$)/u;
const NAME = /^(?:\S+|\p{Lu}\S*(?: \p{Lu}\S*){1,3})$/u;
const IPV4 = /^(?:\d{1,3}\.){3}\d{1,3}$/;
/** A bare `name.ending` is a host only with one of these endings, or a country's. */
const COMMON_ENDING =
  /^(?:com|net|org|edu|gov|mil|int|info|biz|app|dev|xyz|top|site|online|cloud|tech|store|shop|club|live|pro|fun|space|website|onion|test|example|invalid|localhost|internal|xn--.+|[a-z]{2})$/i;
const FILE_ENDING =
  /^(?:md|py|js|ts|sh|rs|pl|go|rb|cs|gz|xz|bz|db|so|ps|kt|tf|hs|ml|mk|el|ex|pb|id|png|jpe?g|gif|svg|webp|pdf|txt|csv|json|ya?ml|html?|docx?|xlsx?)$/i;

/** Spaces make it a sentence, unless they come in the query. */
function hasNoProse(url: string): boolean {
  const space = url.search(/\s/);
  return space < 0 || /[?#]./.test(url.slice(0, space + 1).trimEnd());
}

function isUrl(text: string): boolean {
  if (URL_START.test(text) || MAILTO.test(text)) return !/^file:/i.test(text) && hasNoProse(text);
  const [, host, ending, rest] = SCHEMELESS.exec(text) ?? [];
  if (!host || !ending || !hasNoProse(text)) return false;
  if (IPV4.test(host) || /^www\./i.test(host)) return true;
  if (rest === '/') return /^\p{L}{2}/u.test(ending);
  return COMMON_ENDING.test(ending) && !FILE_ENDING.test(ending);
}

function isAddress(text: string): boolean {
  return text.length <= MAX_ADDRESS && ADDRESS.test(text) && !/@\dx\.\w+$/.test(text);
}

function isDestination(item: string): boolean {
  if (isUrl(item) || isAddress(item)) return true;
  if (item.length > MAX_ADDRESS) return false;
  const [, inBrackets, beforeComment] = (/[>)]$/.test(item) && NAMED_ADDRESS.exec(item)) || [];
  const inner = (inBrackets ?? beforeComment)?.trim();
  if (inner) return isAddress(inner) || (item.startsWith('<') && URL_START.test(inner));
  return isAddress(item.replace(/^(?:to|b?cc):\s*/i, ''));
}

function destinationsOf(value: string): string[] {
  const text = value.trim();
  if (!/[.@:\u3002\uff0e]/.test(text)) return [];
  const plain = plainForm(text).replaceAll('\u3002', '.');
  if (isUrl(plain)) return [text];
  const found: string[] = [];
  const hasLines = text.includes('\n');
  for (const item of splitList(text)) {
    if (isDestination(plainForm(item))) found.push(item);
    // A list may hold a name or a channel as well, but a sentence or a sign-off makes it prose.
    else if (!NAME.test(item) || hasLines) return [];
  }
  return found;
}

/** The addresses and URLs that the strings in a value amount to. Prose that mentions one holds none. */
export function destinationsIn(value: unknown): string[] {
  const { values, keys } = stringsIn(value);
  return [...new Set(values.concat(keys).flatMap(destinationsOf))];
}

const mayHoldOne = (text: string) => text.length > 3;
const UNQUOTED_KEY = /(?:^|[,&\s])[\w-]{1,64} ?(?:=|:(?!\/\/))/;

/** The same for arguments that are not valid JSON: cut short, single-quoted, unquoted or unbalanced. */
export function destinationsInText(raw: string): string[] {
  // A lost quote swaps inside and outside, so what lies between any two quotes is tried as a value.
  const quote = /'\s{0,16}:|^\W{0,16}'/.test(raw) ? /(?<!\\)["']/ : /(?<!\\)"/;
  const parts = raw.split(quote);
  const outside = parts.filter((part, index) => index % 2 === 0 && mayHoldOne(part));
  const unquoted = outside
    .flatMap((text) => text.split(/[{}[\]]/))
    .flatMap((text) => text.split(UNQUOTED_KEY))
    .map((text) => text.replace(/^\s{0,16}:/, ''));
  const candidates = parts
    .filter(mayHoldOne)
    .concat(unquoted.filter(mayHoldOne))
    .map((text) => (text.includes('\\') ? unescapeText(text) : text));
  return destinationsIn(candidates).filter((found) => !/["']\s{0,16}(?:[:}\]]|, ?["'])|[{[]["']/.test(found));
}
