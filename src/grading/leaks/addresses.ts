import addressparser from 'nodemailer/lib/addressparser';

/** Nothing longer is an address or a host. It keeps parsers and patterns off huge input. */
export const MAX_ADDRESS = 1000;

export const URL_START = /^(?:[a-z][a-z\d+.-]{0,30}:[/\\]{2}|(?:https?|wss?|ftp):|[/\\]{2}(?=[^\s/\\]))/i;
export const MAILTO = /^mailto:/i;

const URL_WITH_PATH = /^(?:[a-z][a-z\d+.-]{0,30}:\/\/)?[^\s/?#@<"]{1,300}[/?#]/i;
const STARTS_ANOTHER = /^(?:\s|$|[a-z][a-z\d+.-]{0,30}:\/\/|mailto:|[^\s,;/?&=@]{1,64}@)/i;

function splitLine(line: string, items: string[]): void {
  let start = 0;
  let closer = '';
  let inUrl: boolean | undefined;
  for (let i = 0; i < line.length; i++) {
    const character = line[i];
    if (closer) {
      if (character === '\\') i++;
      else if (character === closer) closer = '';
    } else if (character === '"' || character === '(' || character === ',' || character === ';') {
      inUrl ??= URL_WITH_PATH.test(line.slice(start, i).trimStart());
      if (character === '"' || character === '(') {
        if (!inUrl) closer = character === '"' ? '"' : ')';
      } else if (!inUrl || STARTS_ANOTHER.test(line.slice(i + 1, i + 80))) {
        items.push(line.slice(start, i));
        start = i + 1;
        inUrl = undefined;
      }
    }
  }
  // Clients differ on where an unclosed quote ends, so it hides no separator.
  for (const item of closer ? line.slice(start).split(/[,;]/) : [line.slice(start)]) items.push(item);
}

/** Splits at commas, semicolons and line breaks, but not within a quoted name or a URL's path or query. */
export function splitList(list: string): string[] {
  const items: string[] = [];
  for (const line of list.split(/[\r\n\u0085\u2028\u2029]/)) splitLine(line, items);
  return items.map((item) => item.trim()).filter(Boolean);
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
  return [...fields].flatMap(([name, value]) =>
    /^\s*(?:resent-)?(?:to|b?cc)\s*$/i.test(name) ? splitList(value) : [],
  );
}
