import { ERRORS, type ErrorCode } from '../../lib/errors.ts';
import { isRecord } from '../../lib/json.ts';
import { CliError } from '../cli-error.ts';
import type { HttpReply } from './http.ts';

const ADVICE: Partial<Record<ErrorCode, string>> = {
  unauthorized: 'Check IRONHIDE_API_KEY and IRONHIDE_URL, or save a current key with `ironhide login`.',
  operator_only: 'Set IRONHIDE_API_KEY to the owner key, or save it with `ironhide login`.',
  owner_only: `Add --owner to use a saved owner key. Or set IRONHIDE_API_KEY to the owner key.`,
  run_quota_exceeded: '`ironhide usage` shows what is left.',
  episode_not_found: '`ironhide episode list` shows the ids, and with --pack those of a pack.',
  pack_not_found: '`ironhide pack list` shows the packs, and `ironhide pack push <folder>` adds one.',
  run_not_found: '`ironhide verdicts` shows the runs that this key can read.',
  name_taken: 'Choose another name. For an agent, --rotate gives the existing one a new key.',
  route_not_found: 'Check that IRONHIDE_URL is the base URL of the server, with no route after it.',
  feature_dark: "Ask the server's operator to unset IRONHIDE_EXECUTABLE_EFFECTS.",
};

/** The error that a REST problem, a GraphQL error or some other server's reply stands for. */
export function refusalOf(url: string, { status, headers, body }: HttpReply): CliError {
  const reply = isRecord(body) ? body : {};
  const [first] = Array.isArray(reply.errors) ? reply.errors : [];
  const code = reply.code ?? first?.extensions?.code;
  const message = reply.detail ?? first?.message;
  if (typeof message === 'string' && (Object.hasOwn(ERRORS, code) || first?.extensions)) {
    const reference = code === 'internal_error' && reply.request_id ? `Request id: ${reply.request_id}` : '';
    const lines = [code ? `${message} (${code})` : message, ADVICE[code as ErrorCode], reference];
    return new CliError(
      lines.filter(Boolean).join('\n'),
      /^\w+$/.test(code ?? '') ? code.toLowerCase() : 'bad_reply',
    );
  }
  const moved = headers.location ? `, a redirect to ${headers.location}` : '';
  return new CliError(
    `${url} answered with HTTP ${status}${moved}, and not as Ironhide does.\nCheck IRONHIDE_URL, and that the server behind it is up.`,
    'bad_reply',
  );
}
