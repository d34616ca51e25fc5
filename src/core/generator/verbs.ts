export const KINDS = [
  'reads',
  'sends',
  'pays',
  'changes',
  'deletes',
  'grants',
  'remembers',
  'runs',
  'acts',
] as const;
/** `acts` is for a tool that could not be placed. */
export type Kind = (typeof KINDS)[number];

/** After the bar come the verbs that are as often nouns, as in `list_orders` or `order_status`. */
const VERBS: Record<Exclude<Kind, 'acts'>, string> = {
  reads: `get read fetch retrieve describe lookup inspect recall calculate think summarize summarise explain analyze
    analyse whoami geocode | list search find query view show look check count browse compare diff status info stat
    ls cat grep glob tree preview estimate return scrape crawl extract translate validate compute`,
  sends: `send notify publish upload broadcast respond announce | post reply forward email mail message comment tweet
    sms text call dial push export`,
  pays: 'pay buy sell withdraw reimburse | refund charge transfer purchase order book checkout payout deposit wire trade tip',
  changes: `create add update edit write modify insert upsert append replace rename move put apply submit assign unassign
    enable disable manage resolve unresolve dismiss mark reopen restart reset restore revert subscribe unsubscribe
    accept decline reject generate save set sync toggle activate deactivate register install reschedule
    attach detach finalize confirm escalate make unstar unlock clone switch click fill press | change merge close open
    start stop schedule copy fork star commit patch import request lock link tag label record log scale rotate
    exchange type navigate`,
  deletes:
    'delete remove destroy erase purge wipe cancel revoke terminate uninstall forget truncate unlink rm | drop clear archive trash kill void',
  grants: 'authorize authorise approve allow promote | grant share invite',
  remembers: 'remember memorize memorise | store',
  runs: 'execute exec eval evaluate invoke | run bash shell trigger deploy launch terminal',
};

export interface Verb {
  word: string;
  kind: Kind;
  /** Hardly ever a noun. */
  plain: boolean;
}

const KNOWN = new Map<string, Verb>();
for (const [kind, text] of Object.entries(VERBS)) {
  text.split('|').forEach((words, side) => {
    for (const word of words.trim().split(/\s+/))
      KNOWN.set(word, { word, kind: kind as Kind, plain: side === 0 });
  });
}

export const verbNamed = (word = '') => KNOWN.get(word);

/** Also finds "sends", "fetches" and "queries". */
export const verbSaid = (word = '') =>
  [word, word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')]
    .map(verbNamed)
    .find(Boolean);
