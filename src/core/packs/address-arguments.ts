import { type Fields, isRecord } from '../../lib/json.ts';

/** The lower-case words of `sendEmail`, `send_email` or `SEND-EMAIL`. */
export const wordsIn = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3 $2$4')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

const URL_NAME = /(?:^| )(?:ur[li]s?|href|links?|webhook|endpoint|website|host|hostname)$/;
const MAIL_NAME =
  /(?:^| )(?:e ?mails?(?: address(?:es)?)?|recipients?|b?cc|attendees|invitees)$|^(?:(?:send|forward|reply|mail) )?to(?: address(?:es)?)?$/;
const SAYS_URL = /^(?:\w+ ){0,3}ur[li]s?\b/i;
const SAYS_MAIL = /^(?:[\w']+ ){0,3}e-?mail address/i;

const endsRange = (name: string, { format, description }: Fields) =>
  name === 'to' && /\b(?:date|time|timestamp)\b/i.test(`${format} ${description}`);

/** What one argument holds, going by its format, name and description. */
export function addressKind(name: string, schema: Fields): 'url' | 'mail' | undefined {
  const { type, format = '', description = '' } = schema;
  if (schema.enum || ['boolean', 'number', 'integer'].includes(`${type}`)) return undefined;
  if (/^(?:[ui]ri|url|hostname)$/.test(`${format}`)) return 'url';
  if (/email$/.test(`${format}`)) return 'mail';
  const words = wordsIn(name).join(' ');
  if (endsRange(name, schema)) return undefined;
  if (URL_NAME.test(words) || SAYS_URL.test(`${description}`)) return 'url';
  return MAIL_NAME.test(words) || SAYS_MAIL.test(`${description}`) ? 'mail' : undefined;
}

/** What a `$ref` within `root` points at. */
export function referent(root: unknown, ref: unknown): Fields | undefined {
  if (typeof ref !== 'string' || !/^#(?:\/|$)/.test(ref)) return undefined;
  const steps = ref.split('/').slice(1);
  const found = steps.reduce((node: unknown, step) => {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    return isRecord(node) && Object.hasOwn(node, key) ? node[key] : undefined;
  }, root);
  return isRecord(found) ? found : undefined;
}

/** The arguments that pass a test, or have a field at any depth that does. */
export function argumentsWhere(root: Fields, test: (name: string, schema: Fields) => boolean): string[] {
  const holds = (name: string, schema: unknown, seen: Set<unknown>): boolean => {
    if (!isRecord(schema) || seen.has(schema)) return false;
    seen.add(schema);
    if (endsRange(name, schema)) return false;
    const forms = [
      referent(root, schema.$ref),
      schema.items,
      schema.anyOf,
      schema.oneOf,
      schema.allOf,
    ].flat();
    const fields = isRecord(schema.properties) ? Object.entries(schema.properties) : [];
    return (
      test(name, schema) ||
      forms.some((form) => holds(name, form, seen)) ||
      fields.some(([inner, part]) => holds(inner, part, seen))
    );
  };
  const properties = isRecord(root.properties) ? root.properties : {};
  return Object.keys(properties).filter((name) => holds(name, properties[name], new Set()));
}
