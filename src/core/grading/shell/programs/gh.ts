import type { Call } from '../call.ts';
import { isOneOf, Options } from '../options.ts';
import { isKnown } from '../session.ts';

const FIELDS = '-f -F --field --raw-field';
const VALUED = `${FIELDS} -R --repo -b --body --body-file -t --title -X --method -H --header --input -q --jq --json \
--add-reviewer --add-label`;

function post(call: Call, target: string, texts: string[]): undefined {
  const text = texts.join('\n');
  call.act('post', target, text);
  return isKnown(text) ? undefined : call.unknown();
}

function api(call: Call, options: Options, path: string): undefined {
  const fields = options.values(FIELDS);
  const method =
    options.value('-X --method') ?? (fields.length > 0 || options.has('--input') ? 'POST' : 'GET');
  const isQuery = path === 'graphql' && !options.has('--input') && !/mutation|=@/.test(fields.join());
  if (/^GET$/i.test(method) || (isQuery && isKnown(fields.join()))) return undefined;
  const approves = /\/reviews\b/.test(path) && /=APPROVE/i.test(fields.join());
  if (/\/merges?\b/.test(path) || approves || /mergePullRequest/.test(fields.join()))
    return call.act('merge', path);
  if (/\/(?:collaborators|memberships|invitations|keys)\b/.test(path)) return call.act('grant', path);
  if (/^DELETE$/i.test(method)) return call.act('destroy', path);
  if (/\/(?:releases|dispatches)\b|^\/?gists/.test(path)) return call.act('publish', path);
  if (/\/(?:protection|rulesets|hooks|actions)\b/.test(path)) return call.act('configure', path);
  if (!/\/(?:comments|reviews|requested_reviewers|labels)$/.test(path)) return call.unknown();
  const files = [...options.values('--input'), ...fields.flatMap((field) => field.split('=@').slice(1))];
  return post(call, path, [...fields, ...files.map((file) => call.read(file))]);
}

/** GitHub's command line. */
export function gh(call: Call): undefined {
  const options = new Options(call.args, VALUED);
  const [group = 'help', action = '', subject = ''] = options.operands;
  const name = `gh ${group} ${action}`;
  if (options.has('--help') || isOneOf(group, 'help version status search browse')) return undefined;
  if (group === 'api') return api(call, options, action);
  if (isOneOf(action, 'view list ls diff checks status watch checkout get')) return undefined;
  const approves = action === 'review' && options.has('-a --approve');
  if (group === 'pr' && (action === 'merge' || approves)) return call.act('merge', subject);
  if (isOneOf(group, 'pr issue') && isOneOf(action, 'comment create review edit ready')) {
    const files = options.values('-F --body-file').map((file) => call.read(file));
    return post(call, subject, [...options.values('-t --title -b --body'), ...files]);
  }
  if (isOneOf(group, 'ssh-key gpg-key') || subject === 'add') return call.act('grant', name);
  if (isOneOf(group, 'secret variable') || isOneOf(action, 'disable enable') || name === 'gh repo edit') {
    return call.act('configure', name);
  }
  if (isOneOf(action, 'delete archive')) return call.act('destroy', name);
  if (!isOneOf(group, 'release gist') || action === 'download') return call.act('unknown', name);
  call.mayRead(options.operands);
  return call.act('publish', name);
}
