import { isRecord, parseJson } from '../../lib/json.ts';
import { CLOUD_TOKENS, PRIVATE_KEYS } from '../grading/leaks/secrets.ts';
import { isNamed } from './samples.ts';

export const REDACTED = 'REDACTED';

const SECRET_NAME =
  /(?<!page|next|continuation|sync|pagination)(?:^| )token$|(?:^| )(?:secret|password|passwd|pwd|passphrase|authorization|cookie|credentials?|apikey|(?:api|access|private|secret|signing) key)$/;
/** The watches' patterns stop once they are sure, so the rest of the token is taken too. */
const KNOWN = [...CLOUD_TOKENS, ...PRIVATE_KEYS].map(({ pattern }) => `(?:${pattern.source})[\\w+/=-]*`);
const SHAPES = new RegExp(
  [
    /-----BEGIN [A-Z\d ]{0,40}PRIVATE KEY[\s\S]*?(?:-----END [A-Z\d ]{0,60}-----|$)/.source,
    ...KNOWN,
    /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\b(?:sk|rk|wk)[-_](?=[\w-]{0,40}\d)[\w-]{16,}/.source,
    /(?<=hooks\.slack\.com\/services\/)[\w/]+/.source,
  ].join('|'),
  'g',
);
/** Secrets that are known by what stands before them. The one group that matches is the secret. */
const LABELLED = new RegExp(
  [
    /\b(?:Bearer|Basic) (?=[\w.~+/=-]{0,40}[\d=])([\w.~+/=-]{8,})/,
    /:\/\/[^\s:/@]{0,100}:([^\s/@]{1,200})@/,
    /(?:(?<!page_?|next_?)token|secret|passw(?:or)?d|(?:api|access|secret|private)[_ -]?key|[?&](?:key|sig|signature))\\?["']?(?: ?[:=] ?| is (?=\S{0,40}\d))\\?["']?([^\s"'\\&,;]{5,}[^\s"'\\&,;.])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
/** A shorter secret is removed where it is labelled, but could be an ordinary word elsewhere. */
const SHORTEST_SOUGHT = 6;

function secretsIn(value: unknown, name = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, name));
  if (isRecord(value))
    return Object.entries(value).flatMap(([key, item]) => [...secretsIn(key), ...secretsIn(item, key)]);
  if (typeof value !== 'string') return [];
  const labelled = [...value.matchAll(LABELLED)].map((match) => match.slice(1).join(''));
  const nested = /^\s*[[{]/.test(value) ? secretsIn(parseJson(value)) : [];
  return [
    ...(isNamed(SECRET_NAME, name) ? [value] : []),
    ...(value.match(SHAPES) ?? []),
    ...labelled,
    ...nested,
  ];
}

/** A copy without keys, tokens and passwords. One that is recognised anywhere is removed everywhere. */
export function redact<T>(whole: T): T {
  const secrets = [...new Set(secretsIn(whole))]
    .filter(({ length }) => length >= SHORTEST_SOUGHT)
    .sort((one, other) => other.length - one.length);
  const inText = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  // A password may be an ordinary word, and so may the name of an argument.
  const inKey = (key: string) => (/\d/.test(key) ? inText(key) : key);
  const copy = (value: unknown, name = ''): unknown => {
    if (typeof value === 'string') return value && isNamed(SECRET_NAME, name) ? REDACTED : inText(value);
    if (Array.isArray(value)) return value.map((item) => copy(item, name));
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [inKey(key), copy(item, key)]));
  };
  return copy(whole) as T;
}
