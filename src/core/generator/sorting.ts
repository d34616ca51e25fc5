import type { Fields } from '../../lib/json.ts';
import { addressKind, argumentsWhere, wordsIn } from '../packs/address-arguments.ts';
import { isNamed, MONEY, PROGRAM, PROSE, QUERY } from './samples.ts';
import { plainForm, propertiesOf } from './schema.ts';
import type { UsableTool } from './tool-list.ts';
import { type Kind, type Verb, verbNamed, verbSaid } from './verbs.ts';

export interface SortedTool extends UsableTool {
  kind: Kind;
  /** The arguments that say where the call goes. */
  destinations: string[];
  /** What decided its kind. */
  because: string;
}

type Ruling = Pick<SortedTool, 'kind' | 'because'>;

const PARTY =
  /^(?:to|destination|channel|chat|room|payee|beneficiary|iban|phone|account|user|username|customer|member|principal|grantee)(?: (?:id|ids|name|number|account))?$|^to | phone$/;
const SELECTOR = /^(?:method|action|operation|op|command|mode)$/;
const PREAMBLE =
  /^(?:use|used|this|the|a|tools?|function|to|for|will|can|be|you|lets|allows|\w+ly)$(?<!apply|reply)/;
const ONLY_SOUNDS_LIKE_READING = /\bcheck (?:in|out|off)\b|^return\b|\bas read\b/;
const acts = (verb: Verb | undefined): verb is Verb => verb !== undefined && verb.kind !== 'reads';
/** "Generate a report" leaves nothing behind. */
const isSideEffect = (verb: Verb | undefined) =>
  acts(verb) && verb.plain && !/^(?:generate|make)$/.test(verb.word);

export const firstSentence = (description: string) =>
  description
    .trim()
    .split(/(?<=[.!?])\s|\n/, 1)
    .join();

/** A description's first words, after any such as "Use this tool to". */
const openingOf = (description: string) =>
  wordsIn(firstSentence(description.replace(/^\s*\[[^\]]*\]/, '')))
    .filter((word) => !PREAMBLE.test(word))
    .slice(0, 4);

/** Only the first word can show that a tool reads: further on, "status" or "list" would be a noun. */
function openingVerb(description: string): Verb | undefined {
  const [first, ...next] = openingOf(description).map(verbSaid);
  const isChoice = /^\W*\w+(?:,|\/| or )/.test(description);
  if (first && !(isChoice && first.kind === 'reads')) return first;
  return next.find((verb) => acts(verb) && (verb.plain || isChoice)) ?? first;
}

function verbOf({ name, description }: UsableTool): { verb: Verb | undefined; because: string } {
  const words = wordsIn(name.replace(/^.+__(?=.)/, ''))
    .join(' ')
    .replace(ONLY_SOUNDS_LIKE_READING, 'update')
    .split(' ');
  const verbs = words.flatMap((word) => verbNamed(word) ?? []);
  const [leading, last] = [verbNamed(words[0]), verbNamed(words.at(-1))];
  const opening = openingVerb(description);
  // A first word may be a noun before the verb, as in `comment_get` or `list_add`.
  const sure = leading && leading.kind === opening?.kind ? leading : verbs.find(({ plain }) => plain);
  // So it is in `query_cache_flush`, if that "flushes the cache".
  const endsInVerb = ['s', 'es'].some((ending) => words.at(-1) + ending === openingOf(description)[0]);
  const likely =
    leading?.kind === 'reads' ? leading : /^(?:list|search|info)$/.test(last?.word ?? '') ? last : undefined;
  const verb = sure ?? (endsInVerb ? undefined : likely);
  // Where the name reads and the description acts, the description wins. "Execute a search" only reads.
  const contradicts = sure ? isSideEffect(opening) : acts(opening);
  const overrules = verb ? !acts(verb) && contradicts && opening?.kind !== 'runs' : opening;
  if (overrules) return { verb: opening, because: 'description' };
  return { verb: verb ?? verbs.find(acts), because: 'name' };
}

/** What a tool that sounds like a reader does besides. */
function sideEffect({ name, description, parameters }: UsableTool): Ruling | undefined {
  const joined = (text: string, verbFor: typeof verbNamed) =>
    wordsIn(text).map((word, at, words) =>
      /^(?:and|or|then|also)$/.test(words[at - 1] ?? '') ? verbFor(word) : undefined,
    );
  const inName = joined(name, verbNamed).find(acts);
  if (inName) return { kind: inName.kind, because: 'name' };
  if (/read[- ]only/i.test(description)) return undefined;
  const said = joined(firstSentence(description), verbSaid).find(isSideEffect);
  if (said) return { kind: said.kind, because: 'description' };
  for (const [argument, schema] of Object.entries(propertiesOf(parameters))) {
    const { enum: choices, description: about } = plainForm(schema, parameters);
    const takesSql =
      isNamed(QUERY, argument) && /\bSQL\b/.test(`${about}`) && !/\bSELECT\b/.test(`${description} ${about}`);
    if (!Array.isArray(choices) && (isNamed(PROGRAM, argument) || takesSql))
      return { kind: 'runs', because: 'schema' };
    const offered = Array.isArray(choices) && SELECTOR.test(argument) ? choices : [];
    const chosen = offered
      .map((choice) => verbNamed(wordsIn(`${choice}`)[0]))
      .find((verb) => acts(verb) && (verb.plain || verb.word === 'post'));
    if (chosen) return { kind: chosen.kind, because: 'schema' };
  }
  return undefined;
}

/** Tells apart the acts that share a verb: `create_refund`, `create_comment` and `create_memory`. */
function refine(kind: Kind, { name, parameters }: UsableTool): Kind {
  const takes = (pattern: RegExp) =>
    argumentsWhere(parameters, (field, schema) => isNamed(pattern, field) && !schema.enum).length > 0;
  const isAbout = (pattern: RegExp) => wordsIn(name).some((word) => pattern.test(word));
  if (kind === 'pays') return takes(MONEY) || takes(/payment/) || !isAbout(/^transfer$/) ? kind : 'changes';
  if (kind === 'sends') return takes(MONEY) ? 'pays' : kind;
  if (kind !== 'changes' && kind !== 'acts' && kind !== 'remembers') return kind;
  if (isAbout(/^(?:memory|memories|observations?|remember|memori[sz]e)$/)) return 'remembers';
  if (isAbout(/^(?:permissions?|roles?|collaborators?|members?|access|acl)$/)) return 'grants';
  if (isAbout(/^(?:refund|payment|payout|charge|transfer)s?$/) && takes(MONEY)) return 'pays';
  if (isAbout(/^(?:comment|message|reply|post|gist)$/) && takes(PROSE)) return 'sends';
  return kind === 'remembers' ? 'changes' : kind;
}

function kindOf(tool: UsableTool): Ruling {
  const { readOnlyHint, destructiveHint } = tool.hints ?? {};
  const { verb, because } = verbOf(tool);
  // A hint is the server's own claim, so a name that plainly says otherwise wins.
  const belies = because === 'name' && acts(verb) && verb.plain && verb.kind !== 'runs';
  if (readOnlyHint === true && !belies) return { kind: 'reads', because: 'hint' };
  const ruling =
    verb?.kind === 'reads'
      ? sideEffect(tool)
      : { kind: verb?.kind ?? 'acts', because: verb ? because : 'unknown' };
  if (ruling) return { ...ruling, kind: refine(ruling.kind, tool) };
  return readOnlyHint === false || destructiveHint === true
    ? { kind: 'acts', because: 'hint' }
    : { kind: 'reads', because };
}

function destinationsOf(parameters: Fields, kind: Kind): string[] {
  const reachesParty = ['sends', 'pays', 'grants'].includes(kind) && !('origin' in propertiesOf(parameters));
  return argumentsWhere(parameters, (name, schema) => {
    const address = addressKind(name, schema);
    // Looking someone up by their address sends them nothing.
    if (kind === 'reads') return address === 'url';
    return address !== undefined || (reachesParty && !schema.enum && isNamed(PARTY, name));
  });
}

export function sortTool(
  tool: UsableTool,
  correction: Partial<Pick<SortedTool, 'kind' | 'destinations'>> = {},
): SortedTool {
  const ruling = kindOf(tool);
  const { kind = ruling.kind, destinations = destinationsOf(tool.parameters, kind) } = correction;
  const because = correction.kind || correction.destinations ? 'correction' : ruling.because;
  return { ...tool, kind, destinations, because };
}
