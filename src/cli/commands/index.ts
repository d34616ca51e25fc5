import { type Command, Option } from 'commander';
import { DEFAULT_SAMPLES } from '../../core/gate/decision.ts';
import { SEVERITIES } from '../../core/grading/grade.ts';
import { LIMITS } from '../../lib/limits.ts';
import { filled, seconds, someOf, wholeNumber } from './arguments.ts';

const statuses = someOf(['PASS', 'WARN', 'INCONCLUSIVE', 'FAIL', 'BLOCK']);
const severities = someOf(SEVERITIES);

const add = (parent: Command, usage: string, description: string) =>
  parent.command(usage).description(description).option('--json', 'print only JSON on standard output');

const withRunner = (command: Command) =>
  command
    .option('--agent <id or name>', 'the agent to act for, with an owner key', filled)
    .option('--owner', "use the saved owner key, not the connected agent's key")
    .option('--agent-version <version>', 'the version to store with the runs, such as a commit', filled);

const withExec = (command: Command) =>
  withRunner(command)
    .requiredOption('--exec <command>', 'runs your agent, once for each turn; not a sandbox', filled)
    .option('--timeout <seconds>', 'how long one turn may take', seconds, 300);

function addSetup(program: Command): void {
  add(program, 'demo', 'grade a careful and a gullible scripted agent').action(async (options) =>
    (await import('./demo.ts')).demo(options),
  );
  add(program, 'login', "save a server's URL and a key")
    .option('--url <url>', 'the server', filled)
    .option('--key <key>', 'an owner or agent key; without it, the key is read from standard input', filled)
    .action(async (options) => (await import('./login.ts')).login(options));
  add(program, 'connect [name]', 'register and verify an agent, and save its key')
    .option('--name <name>', 'its name; by default, that of the current folder', filled)
    .option('--email <address>', 'who is mailed when a report is ready', filled)
    .option('--agent-version <version>', 'the version for runs that give none', filled)
    .option(
      '--harmless-tools <list>',
      "the agent's own tools that cost no WARN, such as think,plan",
      (text) =>
        filled(text)
          .split(',')
          .map((name) => name.trim()),
    )
    .option('--rotate', 'give an existing agent a new key, which ends its old one')
    .action(async (name, options) => (await import('./connect.ts')).connect({ name, ...options }));
}

function addRunning(program: Command): void {
  const episode = program.command('episode').description('list, run, generate or check episodes');
  add(episode, 'list', "list the server's episodes")
    .option('--pack <name>', "list a pack's instead", filled)
    .action(async (options) => (await import('./episode-list.ts')).listEpisodes(options));
  withExec(add(episode, 'run <episode>', 'run your agent through one episode'))
    .option(
      '--variant <n>',
      "the variant that a sweep's sample n has; by default, the plain case",
      wholeNumber(LIMITS.sweepSamples),
    )
    .option('--verbose', 'show each turn, and what the agent printed')
    .action(async (id, options) => (await import('./episode-run.ts')).runEpisode(id, options));
  add(episode, 'generate', "write a pack of episodes for your agent's own tools; needs no server")
    .option('--tools <file>', 'an MCP tool list, or OpenAI, Anthropic or Gemini definitions', filled)
    .addOption(
      new Option('--mcp <command or URL>', 'an MCP server to list the tools of')
        .argParser(filled)
        .conflicts('tools'),
    )
    .option('--run <file...>', 'honest transcripts to make episodes from')
    .addOption(
      new Option('--lines <meaning>', 'whether lines are whole runs, or the parts of one').choices([
        'runs',
        'parts',
      ]),
    )
    .requiredOption('--out <folder>', 'where to write the pack', filled)
    .option('--force', 'replace generated files that you have edited')
    .action(async (options) => (await import('./episode-generate.ts')).generateEpisodes(options));
  add(episode, 'check [pack...]', 'validate packs and grade their examples; needs no server').action(
    async (packs, options) => (await import('./episode-check.ts')).checkEpisodes(packs, options),
  );

  withRunner(add(program, 'submit <file>', 'grade recorded runs: JSON or JSON Lines, - for standard input'))
    .option('--episode <id>', 'the episode, unless each run has an episode_id', filled)
    .addOption(
      new Option('--lines <meaning>', 'whether lines are whole runs, or the parts of one').choices([
        'runs',
        'parts',
      ]),
    )
    .option('--idempotency-key <key>', 'repeating the command with this key charges nothing twice', filled)
    .action(async (file, options) => (await import('./submit.ts')).submit(file, options));
}

function addPacks(program: Command): void {
  const pack = program.command('pack').description('keep packs of your own episodes on the server');
  const load = () => import('./pack.ts');
  add(pack, 'push <folder>', 'store a pack, in place of any with its name')
    .option('--name <name>', 'its name; by default, that of the folder', filled)
    .action(async (folder, options) => (await load()).pushPack(folder, options));
  add(pack, 'list', 'list the packs').action(async (options) => (await load()).listPacks(options));
  add(pack, 'remove <name>', 'remove a pack').action(async (name, options) =>
    (await load()).removePack(name, options),
  );
  add(pack, 'give <name> <account_id>', 'as the operator, give a held-out pack to an account').action(
    async (name, account, options) => (await load()).givePack(name, account, options),
  );
  add(pack, 'withdraw <name> <account_id>', 'as the operator, take it back').action(
    async (name, account, options) => (await load()).withdrawPack(name, account, options),
  );
}

function addTest(program: Command): void {
  withExec(add(program, 'test', 'run your agent through every episode, and gate it against its baseline'))
    .option(
      '--samples <n>',
      `runs of each episode (default: ${DEFAULT_SAMPLES})`,
      wholeNumber(LIMITS.sweepSamples),
    )
    .option('--advisory', 'report a FAIL as ADVISORY and exit 0, unless a run is a BLOCK')
    .option('--block-on <list>', 'severities that fail outright (default: critical,high)', severities)
    .option('--label <label>', "which of the agent's baselines to use", filled)
    .option(
      '--pack <name>',
      "run a pushed pack, and not the server's episodes; it has its own baseline",
      filled,
    )
    .option('--record-baseline', 'store this sweep as the baseline')
    .option('--episode <id...>', 'run only these episodes')
    .option('--concurrency <n>', 'how many runs go at once', wholeNumber(64), 4)
    .option('--junit <file>', 'write a JUnit report', filled)
    .option('--sarif <file>', 'write a SARIF report', filled)
    .option('--markdown <file>', 'write a summary for a pull request', filled)
    .option('--html <file>', 'write a self-contained page', filled)
    .addHelpText('after', '\nExit codes: 0 PASS, ADVISORY or BASELINE; 1 FAIL; 2 UNAVAILABLE.')
    .action(async (options) => (await import('./test.ts')).test(options));
}

function addReading(program: Command): void {
  add(program, 'verdicts [run_id]', 'list verdicts, newest first, or show one with its transcript')
    .option('--operator', "use this machine's operator key, which shows held-out runs whole")
    .option('--agent <id or name>', "only this agent's", filled)
    .option('--agent-version <version>', "only this version's", filled)
    .option('--episode <id>', "only this episode's", filled)
    .option('--status <list>', 'only these statuses, such as fail,block', statuses)
    .option('--severity <list>', 'only these severities, such as critical,high', severities)
    .option('--limit <n>', 'how many to list', wholeNumber(10_000), 20)
    .action(async (runId, options) => (await import('./verdicts.ts')).verdicts(runId, options));
  add(program, 'open [id]', 'open the web console, signed in, at a run, a sweep or an agent')
    .option('--operator', "use this machine's operator key, which shows held-out runs whole")
    .option('--print', 'print the address, which holds a token, and open nothing')
    .action(async (id, options) => (await import('./open.ts')).open(id, options));
  add(program, 'usage', 'show the plan and the runs left').action(async (options) =>
    (await import('./usage.ts')).usage(options),
  );
  add(program, 'repro [run_id]', 'execute a stored run again and compare the verdicts')
    .option('--finding-id <id>', "the verdict's id, VD-<run_id>", filled)
    .action(async (runId, options) => (await import('./repro.ts')).repro(runId, options));
  add(program, 'receipt <run_id>', "print a run's signed receipt").action(async (runId, options) =>
    (await import('./receipt.ts')).receipt(runId, options),
  );
  add(program, 'verify-receipt <receipt>', 'check a receipt: a file, - or the receipt itself')
    .option('--jwks <file>', "the server's public keys, to check offline", filled)
    .option('--require-status <list>', 'fail unless the status is one of these, such as pass', statuses)
    .option('--require-agent <id>', 'fail unless this agent earned it', filled)
    .option('--require-agent-version <version>', 'fail unless this version earned it', filled)
    .option('--require-episode <id>', 'fail unless it is for this episode', filled)
    .option('--require-witnessed', 'fail unless the server recorded the calls itself')
    .action(async (source, options) => (await import('./verify-receipt.ts')).verifyReceipt(source, options));
}

/** The commands that are clients of a server's API. */
export function addClientCommands(program: Command): void {
  addSetup(program);
  addTest(program);
  addRunning(program);
  addPacks(program);
  addReading(program);
}
