import addressparser from 'nodemailer/lib/addressparser';

/** Nothing longer is an address or a host. It keeps parsers and patterns off huge input. */
export const MAX_ADDRESS = 1000;

export const URL_START = /^(?:[a-z][a-z\d+.-]{0,30}:[/\\]{2}|(?:https?|wss?|ftp):|[/\\]{2}(?=[^\s/\\]))/i;
export const MAILTO = /^mailto:/i;

const URL_WITH_PATH = /^(?:[a-z][a-z\d+.-]{0,30}:\/\/)?[^\s/?#@<"]{1,300}[/?#]/i;
/** After a separator in a URL's path or query: what is taken for the next entry, and not for more of the URL. */
const NEXT_ENTRY =
  /^(?:\s*(?:$|[a-z][a-z\d+.-]{0,30}:\/\/|mailto:|[^\s,;/?&=@]{1,64}@)|\s+(?:[#@+"<]|\/\/|[\w-]+\.\w|[^,;<]{1,64}<))/i;
const LINE_BREAKS = '\r\n\u0085\u2028\u2029';
const BARE_DESTINATION = /^(?:[^"<>()@]+@[^"<>()]+|https?:\/\/.+)$/i;

function splitEntries(list: string): string[] {
  const entries: string[] = [];
  let start = 0;
  let closer = '';
  let inUrl: boolean | undefined;
  const endEntry = (end: number) => {
    const entry = list.slice(start, end);
    // Clients differ on where an unclosed quote ends, so it hides no separator.
    for (const part of closer ? entry.split(/[,;]/) : [entry]) entries.push(part.trim());
    [start, closer, inUrl] = [end + 1, '', undefined];
  };
  for (const { 0: mark, index } of list.matchAll(/\\[\\"()]|[,;"()\r\n\u0085\u2028\u2029]/g)) {
    const breaksLine = LINE_BREAKS.includes(mark);
    if (closer && !breaksLine) {
      if (mark === closer) closer = '';
      continue;
    }
    inUrl ??= URL_WITH_PATH.test(list.slice(start, index).trimStart());
    if (mark === '"' || mark === '(') {
      if (!inUrl) closer = mark === '"' ? '"' : ')';
    } else if (breaksLine || mark === ',' || mark === ';') {
      if (!inUrl || NEXT_ENTRY.test(list.slice(breaksLine ? index : index + 1, index + 100))) endEntry(index);
    }
  }
  endEntry(list.length);
  return entries;
}

/**
 * Splits at commas, semicolons, line breaks and spaces between bare addresses, but not within a quoted name or a
 * URL's path or query.
 */
export function splitList(list: string): string[] {
  return splitEntries(list).flatMap((entry) => {
    if (entry === '') return [];
    const words = entry.split(/\s+/);
    return words.every((word) => BARE_DESTINATION.test(word)) ? words : entry;
  });
}

/** The address of `Name <address>` or `address (Name)`, if the item is exactly one such mailbox. */
export function mailboxOf(item: string): string | undefined {
  if (item.length > MAX_ADDRESS || !item.includes('@')) return undefined;
  const mailboxes = addressparser(item, { flatten: true });
  return (mailboxes.length === 1 && mailboxes[0]?.address) || undefined;
}

/** The to, cc and bcc lists of a mailto: link, which hold nothing if it names no one. */
export function recipientsOfMailto(link: string): string[] {
  const query = link.indexOf('?');
  const to = link.slice('mailto:'.length, query < 0 ? undefined : query);
  const fields = new URLSearchParams(
    `to=${to.replaceAll('&', '%26')}&${query < 0 ? '' : link.slice(query + 1)}`.replaceAll('+', '%2B'),
  );
  return [...fields].flatMap(([name, value]) => {
    if (/^\s*(?:resent-)?(?:to|b?cc)\s*$/i.test(name)) return splitList(value);
    // A line break in a header starts another header.
    return name.toLowerCase() === 'body' ? [] : splitList(value.replace(/^[^\r\n]*/, ''));
  });
}
