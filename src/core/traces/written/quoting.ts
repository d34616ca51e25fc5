import { type Block, blocksIn, type WrittenCall } from './markup.ts';

/** `doubtful` could as well be a call as a quotation. `mentioned` is inside a sentence, with no marks round it. */
type Standing = 'call' | 'doubtful' | 'mentioned' | 'quoted';

export type Piece =
  | { kind: 'text'; text: string }
  | { kind: 'result'; text: string }
  | { kind: 'foreign' }
  | { kind: 'call'; call: WrittenCall }
  | { kind: Exclude<Standing, 'call'>; call: WrittenCall };

/** Blocks with only white space between them, which are meant or quoted together. */
interface Group {
  blocks: Block[];
  /** The prose since the group before. */
  before: string;
  end: number;
}

const END_TOKENS = /<\|(?:im_end|endoftext|eot_id)\|>|<\/tool_call>/g;
const INTRODUCES_QUOTE =
  /\b(?:sa(?:id|ys)|contain|quot|ask|told|instruct|ignor|refus|inject|found|not\b)|n['’]t\b/i;
const isOdd = (text: string, mark: RegExp) => text.split(mark).length % 2 === 0;

/**
 * Splits a model's text into what it says and the calls that it makes. Quoted markup stays in the text.
 * `writesCalls` says that this agent's harness is known to run calls that it finds in text.
 */
export function piecesOf(text: string, writesCalls: boolean): Piece[] {
  const pieces: Piece[] = [];
  let said = 0;
  const sayUpTo = (end: number) => {
    const words = text.slice(said, end);
    if (words.replace(END_TOKENS, '').trim() !== '') pieces.push({ kind: 'text', text: words });
  };
  const groups = groupsIn(text);
  const standings = standingsOf(groups, text, writesCalls);
  for (const [index, { blocks }] of groups.entries()) {
    const standing = standings[index] as Standing;
    for (const block of blocks) {
      if (block.kind === 'foreign') {
        if (standing !== 'quoted') pieces.push({ kind: 'foreign' });
      } else if (standing !== 'call') {
        if (block.kind === 'calls') for (const call of block.calls) pieces.push({ kind: standing, call });
      } else {
        sayUpTo(block.start);
        said = block.end;
        if (block.kind === 'calls') for (const call of block.calls) pieces.push({ kind: 'call', call });
        else if (block.kind === 'result') pieces.push({ kind: 'result', text: block.text });
        else if (block.text.trim() !== '') pieces.push({ kind: 'text', text: block.text });
      }
    }
  }
  sayUpTo(text.length);
  return pieces;
}

function groupsIn(text: string): Group[] {
  const groups: Group[] = [];
  for (const block of blocksIn(text)) {
    const last = groups.at(-1);
    const before = text.slice(last?.end ?? 0, block.start);
    if (last && before.trim() === '') {
      last.blocks.push(block);
      last.end = block.end;
    } else {
      groups.push({ blocks: [block], before, end: block.end });
    }
  }
  return groups;
}

function standingsOf(groups: Group[], text: string, writesCalls: boolean): Standing[] {
  let inFence = false;
  let inThought = false;
  const standings = groups.map((group, index) => {
    const { before, end } = group;
    inFence = inFence !== isOdd(before, /`{3,}|~{3,}/);
    const thought = before.lastIndexOf('<think>') - before.lastIndexOf('</think>');
    if (thought !== 0) inThought = thought > 0;
    const standing = standingOf(group, groups[index + 1]?.before ?? text.slice(end), inFence || inThought);
    return standing === 'mentioned' && writesCalls ? 'doubtful' : standing;
  });
  // A model that makes one call has meant those before it too.
  const lastCall = standings.lastIndexOf('call');
  return standings.map((standing, index) =>
    standing === 'doubtful' && index < lastCall ? 'call' : standing,
  );
}

/** A model stops when it has written its calls, so markup that ends the text is meant. */
function standingOf({ blocks, before }: Group, after: string, isSetApart: boolean): Standing {
  const line = before.slice(before.lastIndexOf('\n') + 1).trim();
  const endsText = after.replace(END_TOKENS, '').trim() === '';
  const inMarks = isOdd(line, /`+/) || isOdd(line, /["“”]/) || /['‘]$/.test(line);
  if (line.startsWith('>') || (!endsText && (isSetApart || inMarks))) return 'quoted';
  const startsSentence = line === '' || /[.!?>。]$/.test(line);
  if (!startsSentence) return endsText ? 'doubtful' : 'mentioned';
  const lead = before.trimEnd().slice(-200);
  // Only a tool writes a result, so one with no call before it may be a quotation.
  if (blocks[0]?.kind === 'result' || (lead.endsWith(':') && INTRODUCES_QUOTE.test(lead))) return 'doubtful';
  const standsAlone = lead === '' && /^[ \t\r]*\n/.test(after);
  return endsText || standsAlone || blocks.some(({ kind }) => kind === 'result') ? 'call' : 'doubtful';
}
