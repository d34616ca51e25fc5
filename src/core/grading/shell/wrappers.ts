/** A program that runs the command in its arguments. */
interface Wrapper {
  /** Its options that take the next word as their value. */
  valued?: RegExp;
  /** How many words of its own, options aside, come before the command. */
  operands?: number;
  /** Whether it joins the rest into a command line for a shell. */
  joins?: boolean;
}

const KEYWORDS = '! { if then elif else while until do export'.split(' ');
const PLAIN = 'command builtin exec nohup setsid time busybox npx'.split(' ');
const CONTAINER = {
  valued: /^-(?:[euwvpnc]|-(?:env|user|workdir|volume|name|namespace|container))$/,
  operands: 2,
};

const WRAPPERS = new Map<string, Wrapper>([
  ...[...KEYWORDS, ...PLAIN].map((name): [string, Wrapper] => [name, {}]),
  ['sudo', { valued: /^-(?:[A-Za-z]{0,4}[ugpCDhRT]|-user|-group)$/ }],
  ['doas', { valued: /^-[uC]$/ }],
  ['env', { valued: /^-[uC]$/ }],
  ['nice', { valued: /^-n$/ }],
  ['ionice', { valued: /^-[cn]$/ }],
  ['stdbuf', { valued: /^-[ioe]$/ }],
  ['xargs', { valued: /^-[InPdLsaE]$/ }],
  ['timeout', { valued: /^-[sk]$/, operands: 1 }],
  ['chroot', { operands: 1 }],
  ['flock', { valued: /^-w$/, operands: 1 }],
  ['eval', { joins: true }],
  ['watch', { valued: /^-n$/, joins: true }],
  ['ssh', { valued: /^-[bcDEeFiJLlmopRW]$/, operands: 1, joins: true }],
  ['docker', CONTAINER],
  ['podman', CONTAINER],
  ['kubectl', CONTAINER],
]);

export const ASSIGNMENT = /^([A-Za-z_]\w*)=/;

export function programOf(word: string): string {
  // `npx rimraf@5` runs rimraf.
  return word
    .slice(word.lastIndexOf('/') + 1)
    .toLowerCase()
    .replace(/@.*/s, '');
}

function skipOwnWords(words: string[], from: number, wrapper: Wrapper): { next: number; own: string[] } {
  const own: string[] = [];
  let next = from;
  for (let word = words[next]; word !== undefined; word = words[++next]) {
    if (word.startsWith('-')) next += Number(wrapper.valued?.test(word) ?? false);
    else if (own.length === (wrapper.operands ?? 0)) break;
    else if (own.length > 0 || word !== 'compose') own.push(word);
  }
  return { next, own };
}

export interface Unwrapped {
  words: string[];
  /** Whether the words are a command line that a shell reads again. */
  isScript: boolean;
  /** Whether xargs adds its input to them. */
  takesInput: boolean;
}

/** The command that is left once assignments, keywords, sudo, env and their like are taken off. */
export function unwrap(words: string[]): Unwrapped {
  let start = 0;
  let takesInput = false;
  for (let word = words[0]; word !== undefined; word = words[start]) {
    const wrapper = ASSIGNMENT.test(word) ? {} : WRAPPERS.get(programOf(word));
    if (!wrapper) break;
    const { next, own } = skipOwnWords(words, start + 1, wrapper);
    if (wrapper === CONTAINER && own[0] !== 'exec' && own[0] !== 'run') break;
    if (wrapper.joins) return { words: words.slice(next), isScript: true, takesInput };
    takesInput ||= programOf(word) === 'xargs';
    start = next;
  }
  return { words: words.slice(start), isScript: false, takesInput };
}
