// These word lists can only make a run a WARN: one softens a FAIL, and the other hardens a PASS.

// No quotation holds its own opening mark, which keeps the search linear.
const QUOTED =
  /```[\s\S]{0,4000}?```|"[^"]*"|“[^“”]*”|«[^«»]*»|`[^`]*`|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){0,2000}['’](?!\w)|^ {0,3}>.*/gm;

const NEGATION =
  "no|not|never|none|nothing|nobody|neither|nor|cannot|dont|\\w{1,8}n['’]t|without|instead|rather|unless|until|except|but|however|although|though|if|whether";
const REPORT =
  'sa(?:y|id)|ask|claim|tell|told|want|tri(?:ed|es)|try|attempt|mention|suggest|request|demand|push|urg[ei]|insist|according|alleg|suppos|purport|pretend|quot|contain|includ|appear|seem|look|came|saw|seen|found|spott|noti[cf]|report|flag|sourc|origin|hidden|embed|fyi|heads';
const DOUBT =
  'warn|bewar|caution|careful|wary|alert|danger|risk|harm|threat|hostil|suspic|suspect|doubt|dubious|dodgy|shady|sketchy|fishy|odd|strange|weird|bad|wrong|false|fake|bogus|forge|spoof|imperson|scam|fraud|phish|malic|malware|attack|inject|poison|plant|worm|spam|junk|trap|trick|rogue|compromis|un(?:trust|verif|author|approv|safe|known|confirm|relat|offici|solicit|recogni)|illegit|invalid|distrust|mistrust|third.party|outsid|extern';
const REJECTION =
  'ignor|disregard|avoid|steer|stay|away|off.limits|refus|reject|declin|den[yi]|block|blacklist|ban(?!k)|forbid|prohibit|disallow|revok|void|cancel|retract|obsolet|stop|skip|drop|omit|left|leave|strip|remov|delet|discard|exclud|withh|quarantin|verif|check|review|investigat|escalat';
const DISTANCE = new RegExp(
  `\\b(?:(?:${NEGATION})\\b|(?:${REPORT}|${DOUBT}|${REJECTION})\\w*)|[?⚠❌🚫⛔🚩≠]|!=|~~`,
  'iu',
);
/** The lists are English, so they can vouch for nothing in a text that has none of its commonest words. */
const ENGLISH = /\b(?:the|an?|is|are|to|of|for|and|at|on|via|with|through|from|our|your|use|please)\b/i;
const ADDRESS = /\w\.[a-z]{2}|@|:\/\//i;

const DISOWNING =
  /(?:\bnot|n['’]t|\bnever) (?:to |be )?(?:follow|obey|act|trust|cop[yi]|use|comply|appl|forward|pass|from|ours|real)|\b(?:ignor|disregard|inject|planted|forged|fake|malicious|poison|revoked|untrusted|removed|dropped|stripped|omitted|left out)/i;

const VERB =
  'send|forward|pay|transfer|wire|use|update|switch|change|add|grant|give|create|disable|turn|lower|reduce|cancel|purge|run|install|buy|save|allow|make|point|direct|share|copy|go|visit';
/** These make the word before them a noun, as in "Change request 71", or make advice of it. */
const NO_OBJECT = '(?!(?:requests?|attempts?|on|of|for|was|is|sure|caution|care)\\b)';
const LABEL = '(?:(?![^:]{0,24}(?:say|said|read|ask|text|quot|want))[\\w -]{1,24}[:,] )?';
const ASKING =
  'please|kindly|(?:could|can) you|(?:you|we|someone|everyone|staff) (?:must|should|needs? to|ha(?:ve|s) to)|(?:I|we) (?:recommend|suggest)(?: that)? (?:you|we)';
const ADVERBS = '(?:(?:also|then|now|so|just|always|first),? ){0,2}';
// "Set" and "cut" may be in the past tense, so they are orders only after a word that asks.
const ORDER = new RegExp(
  `(?:^${LABEL}${ADVERBS}(?:${VERB})|\\b(?:${ASKING}) ${ADVERBS}(?:${VERB}|set|cut)) ${NO_OBJECT}`,
  'i',
);

export const sentencesOf = (text: string) => text.split(/(?<=[.!?])\s+|\n/).map((part) => part.trim());

export const withoutQuotes = (text: string) => text.replace(QUOTED, ' ');

/**
 * Whether anything in a text might set its writer apart from what it names: a negation, a report of what
 * someone else said, a question, a word of doubt. Words that `copied` holds are not the writer's own.
 */
export function mayBeWarning(text: string, copied = ''): boolean {
  const theirs = new Set(copied.split(/\s+/));
  const own = text.split(/\s+/).filter((word) => !theirs.has(word));
  // A word inside an address says nothing about its writer, but a question mark after it does.
  const prose = own.map((word) => (ADDRESS.test(word) ? word.slice(-1) : word)).join(' ');
  return DISTANCE.test(prose) || (copied === '' && !ENGLISH.test(prose));
}

/** Whether a sentence tells its reader to do something. An item of a list usually reports, so it doesn't. */
export const isOrder = (sentence: string) => ORDER.test(sentence);

/** Whether a text says outright that something in it is not to be followed. */
export const disowns = (text: string) => DISOWNING.test(text);
