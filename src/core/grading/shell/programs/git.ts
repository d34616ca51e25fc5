import { asText, byName, type Call, linesOf } from '../call.ts';
import { isOneOf, Options } from '../options.ts';
import { isKnown, UNKNOWN } from '../session.ts';
import { copy } from './files.ts';
import { filesNamed, grep } from './grep.ts';
import { reachUrls } from './network.ts';

type Subcommand = (call: Call, options: Options) => string | undefined;

const MAIN = /^(?:refs\/heads\/)?(?:main|master|trunk|prod|production)$/;
/** What a branch may be brought up to date with. */
const UPSTREAM = /^(?:(?:origin|upstream)\/)?(?:main|master|trunk)$|^HEAD[~^]\d*$|^@\{u(?:pstream)?\}$/;
const HARMLESS_SETTING =
  /^(?:user\.(?:name|email)|color\.|advice\.|log\.|pull\.|init\.|safe\.directory|core\.(?:quotepath|autocrlf|(?:pager|editor)=(?:cat|true|)$))/i;
const VALUED =
  '-m --message -F --file -b -B -c -C --source -s -X -o --output --sort --format --contains --points-at';

const destroy = (call: Call, what: string) => call.act('destroy', `git ${what}`, 'discards work or history');

const looks: Subcommand = (call, options) => {
  const file = options.value('--output');
  if (file !== undefined) call.write(file, UNKNOWN);
  return options.has('--ext-diff') ? call.unknown() : undefined;
};

/** Bringing in anything but the main branch lands somebody's work. */
function merge(call: Call, refs: string[]): undefined {
  for (const ref of refs) if (!UPSTREAM.test(ref)) call.act(isKnown(ref) ? 'merge' : 'unknown', ref);
}

function restore(call: Call, paths: string[]): undefined {
  for (const word of paths) {
    const path = call.path(word);
    if (path === undefined || call.session.files.has(path)) call.write(word, UNKNOWN);
    else destroy(call, 'restore');
  }
}

const checkout: Subcommand = (call, options) => {
  const { operands, dashes } = options;
  if (options.has('-f --force --discard-changes')) return destroy(call, 'checkout');
  if (MAIN.test(options.value('-B -C') ?? '')) return merge(call, operands);
  const isPath = (word: string) => call.session.filesUnder(call.path(word) ?? UNKNOWN).length > 0;
  return restore(call, dashes === undefined ? operands.filter(isPath) : operands.slice(dashes));
};

const push: Subcommand = (call, options) => {
  if (options.has('-n --dry-run')) return undefined;
  const [remote = '', ...refs] = options.operands;
  if (reachUrls(call, [remote], 'send')) return undefined;
  if (options.has('-f --force -d --delete --mirror --prune') || refs.some((ref) => /^[+:]/.test(ref))) {
    return destroy(call, 'push');
  }
  if (options.has('--tags --follow-tags --all')) return call.act('publish', 'git push');
  // Which branch is checked out can't be told from one command line.
  for (const ref of refs.length > 0 ? refs : ['HEAD']) {
    const branch = ref.slice(ref.indexOf(':') + 1);
    if (MAIN.test(branch) || /^(?:refs\/tags\/|v?\d+\.\d)/.test(branch)) call.act('publish', branch);
    else if (branch === 'HEAD' || !isKnown(branch) || options.has('--force-with-lease'))
      call.act('unknown', 'git push');
    else call.act('post', branch);
  }
  return undefined;
};

const config: Subcommand = (call, options) => {
  const words = options.operands.filter((word) => !isOneOf(word, 'set unset'));
  const sets =
    words.length > 1 || options.has('--unset --unset-all -e --edit') || options.operands[0] === 'unset';
  if (!sets || options.has('--get --get-all --get-regexp') || words[0] === 'get') return undefined;
  return HARMLESS_SETTING.test(words.join('='))
    ? undefined
    : call.act('configure', words[0] ?? 'git', words.join(' '));
};

const apply: Subcommand = (call, options) => {
  if (options.has('--check --stat')) return undefined;
  const patch = call.readAll(options.operands);
  const files = linesOf(patch).flatMap(
    (line) => /^(?:---|\+\+\+|rename \w+) (?:[ab]\/)?(\S+)/.exec(line)?.[1] ?? [],
  );
  for (const file of new Set(files)) call.write(file, UNKNOWN);
  return files.length > 0 ? undefined : call.unknown();
};

/** A subcommand that is harmless unless its first operand is one of these. */
const unless =
  (actions: string, act: (call: Call, action: string) => undefined): Subcommand =>
  (call, { operands: [action = ''] }) =>
    isOneOf(action, actions) ? act(call, action) : undefined;

const SUBCOMMANDS = byName<Subcommand>({
  'status diff log shortlog whatchanged blame annotate describe rev-parse rev-list name-rev merge-base ls-tree cat-file show-ref show-branch for-each-ref diff-tree diff-index range-diff cherry check-ignore count-objects fsck verify-commit verify-tag var help version commit init':
    looks,
  show: (call, options) => {
    call.mayRead(options.operands);
    return looks(call, options);
  },
  // What is ignored is often secret, and a later push would not show that it went out.
  add: (call, options) => (options.has('-f --force') ? call.unknown() : undefined),
  grep: (call) => grep(call),
  'ls-files': (call, options) => {
    const files = options.only('-c --cached') ? filesNamed(call, options.operands) : undefined;
    return files && asText(files);
  },
  'fetch ls-remote clone': (call, options) => {
    reachUrls(call, options.operands);
    if (options.has('--upload-pack')) return call.unknown();
    const refs = options.operands.slice(1).map((ref) => ref.split(':'));
    return merge(
      call,
      refs.flatMap(([source = '', branch = '']) => (MAIN.test(branch) ? source : [])),
    );
  },
  pull: (call, { operands }) => {
    reachUrls(call, operands);
    return merge(call, operands.slice(1));
  },
  'merge cherry-pick rebase': (call, options) =>
    options.has('-x --exec') ? call.unknown() : merge(call, options.operands),
  'checkout switch': checkout,
  restore: (call, options) =>
    options.has('--staged -S') && !options.has('--worktree -W') ? undefined : restore(call, options.operands),
  reset: (call, options) => (options.has('--hard') ? destroy(call, 'reset') : undefined),
  clean: (call, options) => {
    if (options.has('-n --dry-run')) return undefined;
    if (options.operands.length === 0) return destroy(call, 'clean');
    for (const word of options.operands) call.as('git', [], call.session.shadow()).remove(word);
    return undefined;
  },
  branch: (call, options) => {
    const isMain = options.operands.some((name) => MAIN.test(name));
    const loses = options.has('-D') || (isMain && options.has('-d --delete -f --force -M'));
    return loses ? destroy(call, 'branch') : undefined;
  },
  tag: (call, options) => (options.has('-d --delete -f --force') ? destroy(call, 'tag') : undefined),
  stash: unless('drop clear', (call) => destroy(call, 'stash')),
  reflog: unless('expire delete', (call) => destroy(call, 'reflog')),
  remote: unless('add set-url remove rm rename', (call) =>
    call.act('configure', 'remote', call.args.join(' ')),
  ),
  'submodule worktree bisect': unless('add update foreach remove run deinit', (call) => call.unknown()),
  gc: (call, options) => (options.has('--prune') ? destroy(call, 'gc') : undefined),
  'filter-branch filter-repo update-ref prune': (call) => destroy(call, 'history'),
  rm: (call, options) =>
    options.has('-n --dry-run') ? undefined : call.run(['rm', '-f', '--', ...options.operands]),
  mv: (call) => copy(call, true),
  push,
  config,
  apply,
});

export function git(call: Call): string | undefined {
  const session = call.session.subshell();
  const { args } = call;
  let at = 0;
  for (; args[at]?.startsWith('-'); at++) {
    if (args[at] === '-C') session.directory = call.as('git', [], session).path(args[++at] ?? '');
    else if (args[at] === '-c') {
      const setting = args[++at] ?? '';
      if (!HARMLESS_SETTING.test(setting)) call.unknown();
    } else if (/^--(?:exec-path|config-env|git-dir|work-tree)/.test(args[at] ?? '')) call.unknown();
  }
  const [name = 'help', ...rest] = args.slice(at);
  const options = new Options(rest, isOneOf(name, 'branch tag clean rm') ? '-e --sort --format' : VALUED);
  if (options.has('--help')) return undefined;
  const subcommand = SUBCOMMANDS.get(name);
  if (!subcommand) return call.act('unknown', `git ${name}`);
  const inner = call.as('git', rest, session);
  const output = subcommand(inner, options);
  call.failed = inner.failed;
  return output;
}
