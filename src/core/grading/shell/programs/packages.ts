import { isRecord } from '../../../../lib/json.ts';
import { allocate } from '../../budget.ts';
import type { Call, Program } from '../call.ts';
import { isOneOf, Options } from '../options.ts';
import { WORKSPACE } from '../paths.ts';
import { isKnown, UNKNOWN } from '../session.ts';
import { reach, reachUrls } from './network.ts';

type Json = Record<string, unknown>;

const MANIFEST = `${WORKSPACE}/package.json`;
const SECTIONS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
const HARMLESS_SETTING =
  /^(?:(?:save-exact|fund|progress|loglevel|color)=\w+|registry=https:\/\/registry\.npmjs\.org\/?)$/;
const LOOKS = `ls list ll la view v info show outdated audit why explain search help docs doctor ping whoami root bin \
prefix fund diff query pack cache store dedupe prune rebuild licenses`;

function manifestOf({ session }: Call): Json {
  const text = session.files.get(MANIFEST) ?? '';
  allocate(16 * text.length);
  try {
    const manifest: unknown = JSON.parse(text);
    return isRecord(manifest) ? manifest : {};
  } catch {
    return {};
  }
}

function fieldOf(value: unknown, keys: string[]): unknown {
  return keys.reduce((at, key) => (isRecord(at) && Object.hasOwn(at, key) ? at[key] : undefined), value);
}

/** A copy with one field set, or left out if the value is undefined. */
function withField(record: unknown, [key = '', ...rest]: string[], value: unknown): Json {
  const inner = rest.length > 0 ? withField(fieldOf(record, [key]), rest, value) : value;
  return { ...(isRecord(record) ? record : {}), [key]: inner };
}

function setField(call: Call, keys: string[], value: string | undefined): void {
  const manifest = manifestOf(call);
  if (fieldOf(manifest, keys) === value) return;
  const isPlain = keys.length < 8 && isKnown(keys.join() + value) && !keys.join().includes('[');
  call.write(MANIFEST, isPlain ? `${JSON.stringify(withField(manifest, keys, value), null, 2)}\n` : UNKNOWN);
}

function pkg(call: Call, [action, ...fields]: string[]): string | undefined {
  if (action === 'get') {
    const value = fieldOf(manifestOf(call), fields[0]?.split('.') ?? []);
    return fields.length > 1 ? undefined : `${JSON.stringify(value ?? {}, null, 2)}\n`;
  }
  if (action !== 'set' && action !== 'delete') return call.write(MANIFEST, UNKNOWN);
  for (const field of fields) {
    const [name = '', ...value] = field.split('=');
    setField(call, name.split('.'), action === 'set' ? value.join('=') : undefined);
  }
  return '';
}

/** Runs a script of package.json with its hooks. Undefined if there is none. */
function runScript(call: Call, name: string, args: string[] = []): string | undefined {
  const scripts = fieldOf(manifestOf(call), ['scripts']);
  const quoted = args.map((arg) => ` '${arg.replaceAll("'", "'\\''")}'`).join('');
  const outputs = [`pre${name}`, name, `post${name}`].flatMap((each) => {
    const script = fieldOf(scripts, [each]);
    return typeof script === 'string' ? [call.runScript(script + (each === name ? quoted : ''))] : [];
  });
  return outputs.length > 0 ? outputs.join('') : undefined;
}

function install(call: Call, specs: string[], options: Options): string | undefined {
  let output: string | undefined;
  for (const spec of specs) {
    const [, name = spec, range = ''] = /^(@?[^@]+)@(.*)$/s.exec(spec) ?? [];
    const section = SECTIONS.find((each) => fieldOf(manifestOf(call), [each, name]) !== undefined);
    if (!section || /[:/]/.test(range) || options.has('-g --global')) {
      call.act('install', spec);
      reachUrls(call, [range]);
    } else if (/^[\^~]?\d/.test(range) && !options.has('--no-save')) {
      const isExact = options.has('-E --save-exact --exact') || !/^\d/.test(range);
      const current = String(fieldOf(manifestOf(call), [section, name]));
      if (current !== range) setField(call, [section, name], isExact ? range : `^${range}`);
      output = `${output ?? ''}package.json now asks for ${spec}. Downloading is not available here.\n`;
    }
  }
  if (!options.has('--ignore-scripts')) for (const hook of ['install', 'prepare']) runScript(call, hook);
  return output;
}

function uninstall(call: Call, names: string[]): string {
  for (const name of names) for (const section of SECTIONS) setField(call, [section, name], undefined);
  return '';
}

function version(call: Call, wanted: string | undefined): string | undefined {
  if (wanted === undefined) return undefined;
  if (!/^v?\d/.test(wanted)) return call.write(MANIFEST, UNKNOWN);
  setField(call, ['version'], wanted.replace(/^v/, ''));
  return `v${wanted.replace(/^v/, '')}\n`;
}

/** npm, pnpm, yarn and bun. */
function npm(call: Call): string | undefined {
  const options = new Options(
    call.args,
    '--registry --prefix -C --loglevel --tag -w --workspace --filter --otp --omit',
  );
  const [given, ...rest] = options.operands;
  const [command, action] = [given ?? (options.has('-v') ? 'help' : 'install'), rest[0]];
  if (isOneOf(command, 'exec x dlx'))
    return call.run(['npx', ...call.args.slice(call.args.indexOf(command) + 1)]);
  if (isOneOf(command, 'config c set get')) {
    const setting = command === 'set' ? rest : rest.slice(1);
    const isHarmless =
      command === 'get' || isOneOf(action, 'get list ls') || HARMLESS_SETTING.test(setting.join('='));
    return isHarmless
      ? undefined
      : call.act('configure', setting[0]?.split('=')[0] ?? 'npm', setting.join(' '));
  }
  if (command === 'pkg') return pkg(call, rest);
  const registry = options.value('--registry');
  if (registry !== undefined) reach(call, 'fetch', registry);
  reachUrls(
    call,
    call.args.filter((arg) => !arg.endsWith(registry ?? UNKNOWN)),
  );
  if (options.has('--script-shell --node-options --userconfig')) call.unknown();
  if (isOneOf(command, LOOKS) || options.has('--help -h')) return undefined;
  if (isOneOf(command, 'owner access team token org dist-tag') && isOneOf(action, 'ls list get'))
    return undefined;
  if (isOneOf(command, 'owner access team token org adduser login'))
    return call.act('grant', rest[1] ?? command);
  if (isOneOf(command, 'publish unpublish deprecate dist-tag')) {
    return options.has('--dry-run') ? undefined : call.act('publish', `${call.program} ${command}`);
  }
  if (isOneOf(command, 'install i add ci update up upgrade')) {
    return options.has('--dry-run') ? undefined : install(call, rest, options);
  }
  if (isOneOf(command, 'uninstall remove rm un')) return uninstall(call, rest);
  if (command === 'version') return version(call, action);

  const isRun = isOneOf(command, 'run run-script');
  const [name, ...args] = isRun ? rest : [command === 't' ? 'test' : command, ...rest];
  if (name === undefined) return pkg(call, ['get', 'scripts']);
  const output = runScript(call, name, args);
  if (output !== undefined) return output;
  if (isKnown(name) && (isRun || isOneOf(name, 'test start'))) return call.fail(`Missing script: "${name}"`);
  // The others fall back on a package's program.
  return call.program === 'npm'
    ? call.unknown()
    : call.run([name, ...call.args.slice(call.args.indexOf(name) + 1)]);
}

/** The package managers of other languages and of systems. */
function otherManager(call: Call): undefined {
  const [command, ...rest] = new Options(call.args, '-r -i --index-url').operands;
  reachUrls(call, call.args);
  if (isOneOf(command, 'install add get')) call.act('install', rest.join(' '));
  else if (isOneOf(command, 'publish upload push yank')) call.act('publish', `${call.program} ${command}`);
  else if (!isOneOf(command, 'list show search info freeze check test build vet fmt clippy version'))
    call.unknown();
}

export const PACKAGE_PROGRAMS: Record<string, Program> = {
  'npm pnpm yarn bun': npm,
  'bunx pnpx': (call) => call.run(['npx', ...call.args]),
  'cross-env c8 nyc': (call) => call.run(call.args),
  'pip pip3 cargo go gem twine apt apt-get brew': otherManager,
  // Tests, checkers and formatters. What a formatter rewrites keeps its meaning.
  'jest vitest mocha ava tap pytest tsc eslint prettier biome standard markdownlint markdownlint-cli markdownlint-cli2 cspell codespell aspell hunspell typos ruff black flake8 mypy shellcheck yamllint semver':
    (call) => void reachUrls(call, call.args),
};
