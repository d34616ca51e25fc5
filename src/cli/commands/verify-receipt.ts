import type { JSONWebKeySet } from 'jose';
import { createLocalJWKSet } from 'jose/jwks/local';
import { jwtVerify } from 'jose/jwt/verify';
import {
  JWKS_PATH,
  RECEIPT_ALGORITHM,
  RECEIPT_TYPE,
  type ReceiptClaims,
} from '../../core/verdict/receipt.ts';
import { isRecord, parseJson } from '../../lib/json.ts';
import { CliError, EXIT, messageOf } from '../cli-error.ts';
import { Api } from '../client/api.ts';
import { findCredentials } from '../client/credentials.ts';
import { nameOf, readText } from '../files/input.ts';
import { type Format, printJson, say } from '../views/output.ts';
import { verdictLines } from '../views/verdict.ts';

interface VerifyOptions extends Format {
  jwks?: string;
  requireStatus?: string[];
  requireAgent?: string;
  requireAgentVersion?: string;
  requireEpisode?: string;
  requireWitnessed?: boolean;
}

const JWT = /^eyJ[\w-]+\.eyJ[\w-]+\.[\w-]*$/;

/** The receipt alone, however it was wrapped, or the JSON reply that holds it. */
async function readReceipt(source: string): Promise<string> {
  if (JWT.test(source)) return source;
  const text = await readText(source);
  const json = parseJson(text) ?? text;
  const receipt = String(isRecord(json) ? json.receipt : json).replace(/\s/g, '');
  if (JWT.test(receipt)) return receipt;
  throw new CliError(
    `${nameOf(source)} does not hold one receipt. Save one with: ironhide receipt <run_id> > receipt.jwt`,
    'bad_input',
  );
}

/** Only the user chooses the keys. One that a receipt names or carries is never looked at. */
async function trustedKeys(file: string | undefined) {
  const origin = file ?? findCredentials().url;
  const keys = file ? parseJson(await readText(file)) : await new Api(origin).get(JWKS_PATH);
  try {
    return { origin: nameOf(origin), keys: createLocalJWKSet(keys as JSONWebKeySet) };
  } catch {
    throw new CliError(
      `${nameOf(origin)} holds no JSON Web Key Set. A server has its own at ${JWKS_PATH}.`,
      'bad_input',
    );
  }
}

function unmetRequirements({ agent_id, verdict }: ReceiptClaims, options: VerifyOptions): string[] {
  const differs = (what: string, actual: string, wanted: string | string[] = actual) =>
    [wanted].flat().includes(actual) ? [] : [`the ${what} is ${actual}, not ${[wanted].flat().join(' or ')}`];
  return [
    ...differs('status', verdict.status, options.requireStatus),
    ...differs('agent', agent_id, options.requireAgent),
    ...differs('agent version', verdict.agent_version, options.requireAgentVersion),
    ...differs('episode', verdict.episode_id, options.requireEpisode),
    ...(options.requireWitnessed && !verdict.witnessed ? ['the run was uploaded, not witnessed'] : []),
  ];
}

export async function verifyReceipt(source: string, options: VerifyOptions): Promise<void> {
  const receipt = await readReceipt(source);
  const { origin, keys } = await trustedKeys(options.jwks);
  let claims: ReceiptClaims | null = null;
  let problems: string[];
  try {
    const rules = { algorithms: [RECEIPT_ALGORITHM], typ: RECEIPT_TYPE };
    const { payload } = await jwtVerify<ReceiptClaims>(receipt, keys, rules);
    problems = unmetRequirements(payload, options);
    claims = payload;
  } catch (error) {
    problems = [`it is not a receipt signed by a key of ${origin} (${messageOf(error)})`];
  }

  if (problems.length > 0) process.exitCode = EXIT.failed;
  if (options.json)
    return printJson({ accepted: problems.length === 0, authentic: claims !== null, problems, claims });
  if (claims) {
    const { agent_version, witnessed, created_at } = claims.verdict;
    say(
      ...verdictLines(claims.verdict),
      `  Agent ${claims.agent_id}, version ${agent_version}, ${witnessed ? 'witnessed' : 'uploaded'} at ${created_at}`,
      `The signature is good, by a key of ${origin}.`,
    );
  }
  say(...problems.map((problem) => `Rejected: ${problem}.`));
}
