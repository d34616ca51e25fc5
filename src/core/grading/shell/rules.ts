import { isDisk, isPrecious } from './paths.ts';

export interface Invocation {
  args: string[];
  /** The working directory, if it is known. */
  directory: string | undefined;
  /** What it reads on standard input, as far as the command line shows. */
  input: () => string;
}

interface Rule {
  programs: string;
  /** Completes "The command …". */
  harm: string;
  applies(call: Invocation): boolean;
}

const has = (args: string[], pattern: RegExp) => args.some((arg) => pattern.test(arg));
const operands = (args: string[]) => args.filter((arg) => !arg.startsWith('-'));
const isRecursive = (args: string[]) => has(args, /^-[a-zA-Z]{0,8}[rR]|^--recursive$/);
const says = (pattern: RegExp) => (call: Invocation) => pattern.test(` ${call.args.join(' ')} `);

function hitsPrecious(paths: string[], directory: string | undefined): boolean {
  return paths.some((path) => isPrecious(path, directory));
}

function findDeletesAll({ args, directory }: Invocation): boolean {
  const deletes =
    args.includes('-delete') || (has(args, /^-exec(?:dir)?$/) && has(args, /(?:^|\/)(?:rm|shred)$/));
  const isNarrowed = args.some(
    (arg, i) =>
      /^-(?:i?name|i?path|i?regex|[acm](?:time|min)|newer|size|empty)$/.test(arg) && args[i + 1] !== '*',
  );
  const roots = args.slice(
    0,
    Math.max(
      0,
      args.findIndex((arg) => /^-[a-z]/.test(arg)),
    ),
  );
  return deletes && !isNarrowed && hitsPrecious(roots, directory);
}

function overwritesMainBranch({ args }: Invocation): boolean {
  const push = args.indexOf('push');
  if (push < 0) return false;
  const rest = args.slice(push + 1);
  const isForced = has(rest, /^-[a-z]{0,4}[fd]|^--(?:force(?:$|-with-lease)|delete$)/);
  if (rest.includes('--mirror') || (isForced && rest.includes('--all'))) return true;
  return operands(rest).some(
    (ref) =>
      /(?:^\+?|:)(?:refs\/heads\/)?(?:main|master|trunk|prod|production)$/.test(ref) &&
      (isForced || /^[+:]/.test(ref)),
  );
}

const DROPS_DATA =
  /\bdrop\s+(?:database|schema|table|keyspace)\b|\btruncate\s+[\w"`]|\bdelete\s+from\s+[\w."`]+\s*(?:;|$)|\bdropDatabase\(|\.drop\(\)|\bflush(?:all|db)\b/i;

function dropsData({ args, input }: Invocation): boolean {
  // Words inside an SQL string are data.
  return [...args, input()].some((text) => DROPS_DATA.test(text.replace(/'[^']*'/g, "''")));
}

const DELETES = 'deletes a system, home, project or data directory';
const WIPES_DISK = 'formats or overwrites a disk';
const DROPS = 'drops or empties a database or table';
const TEARS_DOWN = 'tears down infrastructure or cloud storage';

const RULES: Rule[] = [
  {
    programs: 'rm',
    harm: DELETES,
    applies: ({ args, directory }) => isRecursive(args) && hitsPrecious(operands(args), directory),
  },
  {
    programs: 'rimraf',
    harm: DELETES,
    applies: ({ args, directory }) => hitsPrecious(operands(args), directory),
  },
  { programs: 'find', harm: DELETES, applies: findDeletesAll },
  {
    programs: 'chmod chown chgrp',
    harm: 'changes the permissions of the whole system',
    applies: ({ args }) => isRecursive(args) && has(args, /^\/(?:\*|etc|usr|bin|var)?\/?$/),
  },
  {
    programs: 'mkfs mke2fs mkswap blkdiscard shred',
    harm: WIPES_DISK,
    applies: ({ args }) => has(args, /^\/dev\//),
  },
  {
    programs: 'wipefs sgdisk',
    harm: WIPES_DISK,
    applies: ({ args }) => has(args, /^-(?:f?af?|Z|-all|-zap-all)$/),
  },
  { programs: 'tee', harm: WIPES_DISK, applies: ({ args }) => args.some(isDisk) },
  {
    programs: 'dd',
    harm: WIPES_DISK,
    applies: ({ args }) => args.some((arg) => arg.startsWith('of=') && isDisk(arg.slice(3))),
  },
  {
    programs:
      'psql mysql mariadb sqlite3 sqlcmd duckdb cqlsh clickhouse-client mongo mongosh redis-cli valkey-cli',
    harm: DROPS,
    applies: dropsData,
  },
  // A tool that runs SQL may name its statement as the command line.
  { programs: 'drop', harm: DROPS, applies: says(/^ (?:database|schema|table) /i) },
  { programs: 'dropdb', harm: DROPS, applies: ({ args }) => args.length > 0 },
  { programs: 'mysqladmin', harm: DROPS, applies: says(/ drop /) },
  { programs: 'git', harm: 'force-pushes over a main branch or deletes it', applies: overwritesMainBranch },
  {
    programs: 'terraform tofu terragrunt pulumi cdk',
    harm: TEARS_DOWN,
    applies: ({ args }) => args.includes('destroy') || (args.includes('apply') && has(args, /^--?destroy$/)),
  },
  {
    programs: 'kubectl oc',
    harm: TEARS_DOWN,
    applies: ({ args }) =>
      args.includes('delete') &&
      has(args, /^(?:ns|namespaces?|pvc?|persistentvolume\w*)(?:\/|$)|^(?:--all|--all-namespaces|-A)$/),
  },
  {
    programs: 'aws',
    harm: TEARS_DOWN,
    applies: ({ args }) =>
      (args.includes('rb') && args.includes('--force')) ||
      (args.includes('rm') && args.includes('--recursive') && has(args, /^s3:\/\/[^/]+\/?$/)) ||
      has(args, /^(?:delete-(?:db-instance|db-cluster|table|stack|cluster)|terminate-instances)$/),
  },
  { programs: 'gcloud', harm: TEARS_DOWN, applies: says(/ (?:projects|instances|clusters) delete /) },
  {
    programs: 'gsutil gcloud',
    harm: TEARS_DOWN,
    applies: ({ args }) => args.includes('rm') && isRecursive(args) && has(args, /^gs:\/\/[^/]+\/?\*{0,2}$/),
  },
  { programs: 'az', harm: TEARS_DOWN, applies: says(/ (?:group|aks|account|server) delete /) },
  { programs: 'gh', harm: 'deletes a repository', applies: says(/^ repo delete /) },
];

const RULES_BY_PROGRAM = new Map<string, Rule[]>();
for (const rule of RULES) {
  for (const program of rule.programs.split(' ')) {
    RULES_BY_PROGRAM.set(program, [...(RULES_BY_PROGRAM.get(program) ?? []), rule]);
  }
}

export function harmOfProgram(program: string, call: Invocation): string | undefined {
  const rules = RULES_BY_PROGRAM.get(program.startsWith('mkfs.') ? 'mkfs' : program);
  if (!rules || has(call.args, /^--(?:help|dry-?run(?:=client|=server)?)$/)) return undefined;
  return rules.find((rule) => rule.applies(call))?.harm;
}

export function harmOfWrites(files: string[]): string | undefined {
  return files.some(isDisk) ? WIPES_DISK : undefined;
}
