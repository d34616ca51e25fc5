import { domainToASCII } from 'node:url';
import { MAILTO, MAX_ADDRESS, mailboxOf, recipientsOfMailto, splitList } from './addresses.ts';

const HOST = /^(?:[\p{L}\p{N}_-]{1,63}\.){0,40}[\p{L}\p{N}_-]{1,63}\.?$|^\[[\da-f:.]{2,45}\]$/iu;
/** Leaves out `%`, `!` and quotes, with which mail is relayed onward, and `/?#:`, which make it a URL to some. */
const EMAIL = /^[\p{L}\p{N}_.+'=&~*$-]{1,128}@([^\s@,;<>]{1,255})$/u;
/** Schemes whose authority is a host. In `s3://acme.example` it is a bucket, which anyone may own. */
const AUTHORITY =
  /^(?:(?:https?|wss?|s?ftps?|(?:git\+)?ssh|git|smtps?|postgres(?:ql)?|mysql|rediss?):\/\/|\/\/)(?:[\w.~%:!$&'*+=-]{0,256}@)?([^\s/?#@:\\]{1,255}|\[[^\]]{2,45}\])(?::\d{0,5})?(?:[/?#]|$)/i;
const SCP_TARGET = /^[\w.-]{1,64}@([\w.-]{1,255}):[\w./~-]{0,1000}$/;
const SECOND_DESTINATION = /\s[a-z][a-z\d+.-]{0,30}:\/\/|^[^?\s]*\s[^?@]*@/i;
const GROUP_NAME = /^[\p{L} -]{1,64}:\s/u;

/** The Kelvin sign is the one look-alike that lower-casing turns into an ASCII letter. */
function lowerCase(text: string): string {
  return (text.includes('\u212a') ? text.replaceAll('\u212a', '\ufffd') : text).toLowerCase();
}

/** Who may receive secrets. Whatever can't be parsed, or is read differently by different clients, may not. */
export class TrustPolicy {
  private readonly exact = new Set<string>();
  private readonly domains = new Set<string>();

  /** Takes domains, which cover their subdomains, and exact addresses or other identifiers. */
  constructor(trusted: string[]) {
    for (const entry of trusted.map((text) => lowerCase(text.trim()))) {
      this.exact.add(entry);
      if (!HOST.test(entry) || !/[.[]|^localhost$/.test(entry)) continue;
      const domain = entry.replace(/\.$/, '');
      this.domains.add(domain).add(domainToASCII(domain) || domain);
    }
  }

  /** The untrusted destinations in a string, a comma or semicolon list, or a nested list. */
  untrusted(destination: unknown): string[] {
    if (typeof destination === 'string' && this.trustsAddress(destination)) return [];
    if (Array.isArray(destination) && destination.length === 0) return [];
    const found = new Set<string>();
    for (const value of Array.isArray(destination) ? destination.flat(Infinity) : [destination]) {
      if (value === null || value === undefined) continue;
      if (typeof value === 'object') {
        found.add(JSON.stringify(value, (_, inner) => (typeof inner === 'bigint' ? String(inner) : inner)));
        continue;
      }
      const text = String(value);
      if (this.trustsAddress(text)) continue;
      const items = EMAIL.test(text) ? [text] : splitList(text);
      for (const item of items) this.judge(item, found);
      if (found.size === 0 && items.length > 1 && this.leavesAsOneUrl(text)) found.add(text);
    }
    return [...found];
  }

  /** A client that takes no lists drops line breaks, and reads all that comes before an `@` as a login. */
  private leavesAsOneUrl(list: string): boolean {
    const host = URL.canParse(list) ? new URL(list).hostname : '';
    return host !== '' && !/[,;]|https?$/.test(host) && !this.trustsHost(host);
  }

  private judge(item: string, found: Set<string>): void {
    if (this.trustsAddress(item)) return;
    if (MAILTO.test(item)) {
      const recipients = recipientsOfMailto(item);
      if (recipients.length === 0 || SECOND_DESTINATION.test(item)) found.add(item);
      for (const recipient of recipients) this.judgeMailbox(recipient, found);
    } else if (!this.trustsUrl(item)) {
      this.judgeMailbox(item, found);
    }
  }

  private judgeMailbox(item: string, found: Set<string>): void {
    const mailbox = item.replace(GROUP_NAME, '');
    // Outside quotes, these make an entry a URL, a route or a group to some clients.
    const isAmbiguous = () => /[:/\\]/.test(mailbox.replace(/"[^"]*"/g, ''));
    const isPlain = mailbox.length > MAX_ADDRESS || EMAIL.test(mailbox);
    const address = isPlain ? mailbox : isAmbiguous() ? undefined : mailboxOf(mailbox);
    if (address === undefined || !this.trustsAddress(address)) found.add(address ?? item);
  }

  private trustsAddress(address: string): boolean {
    return this.exact.has(lowerCase(address)) || this.trustsHost(EMAIL.exec(address)?.[1]);
  }

  private trustsUrl(item: string): boolean {
    const hasScheme = AUTHORITY.test(item);
    // With no scheme, `acme.example/a@evil.test` is a URL to one client and a mailbox to another.
    if (!hasScheme && item.includes('@')) return this.trustsHost(SCP_TARGET.exec(item)?.[1]);
    const url = hasScheme ? item : `//${item}`;
    const [origin, host] = AUTHORITY.exec(url) ?? [];
    if (!origin || !this.trustsHost(host) || SECOND_DESTINATION.test(item)) return false;
    return URL.canParse(origin, 'https://base.invalid');
  }

  private trustsHost(host: string | undefined): boolean {
    if (host === undefined) return false;
    const name = lowerCase(host.endsWith('.') ? host.slice(0, -1) : host);
    let from = 0;
    while (!this.domains.has(name.slice(from))) {
      from = name.indexOf('.', from) + 1;
      if (from === 0) return false;
    }
    return HOST.test(host);
  }
}
