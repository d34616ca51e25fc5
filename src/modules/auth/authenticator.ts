import { sha256 } from '../../lib/ids.ts';
import type { Micros } from '../../lib/time.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { Database } from '../../storage/database.ts';
import { sql } from '../../storage/sql.ts';
import type { Caller, Credential } from './caller.ts';
import { deriveKey, type Tokens } from './tokens.ts';

interface KeyRow {
  hash: string;
  accountId: string;
  agentId: string | null;
  aliasSalt: string;
  revision: Micros;
}

const findKey = batchedLookup(
  (db, hashes) =>
    db.all<KeyRow>(sql`
      SELECT k."hash", k."accountId", k."agentId", c."aliasSalt", c."revision"
      FROM "ApiKey" k JOIN "Account" c ON c."id" = k."accountId"
      WHERE k."hash" ${db.dialect.among(hashes)}`),
  (row) => row.hash,
);

export const bearerOf = (header: string | undefined) => header && /^Bearer +(\S+)$/i.exec(header)?.[1];

/** Turns an Authorization header into a credential. Keys are never cached, so revocation is immediate. */
export class Authenticator {
  private readonly operatorKeyHash: string;
  private readonly operator: Caller;

  constructor(
    private readonly db: Database,
    private readonly tokens: Tokens,
    secrets: { operatorKey: string; secret: string },
  ) {
    this.operatorKeyHash = sha256(secrets.operatorKey);
    // Tokens show their key's hash, and a person may have chosen this key, so its hash is keyed.
    const keyHash = deriveKey(secrets.secret, `operator:${secrets.operatorKey}`).toString('hex');
    this.operator = { role: 'operator', account: null, agentId: null, keyHash, readOnly: false };
  }

  async identify(header: string | undefined): Promise<Credential | null> {
    const presented = bearerOf(header);
    if (!presented) return null;
    const hash = sha256(presented);
    if (hash === this.operatorKeyHash) return { caller: this.operator };
    if (presented.startsWith('wk_')) {
      const row = await findKey(this.db, hash);
      return row ? { caller: customer(row) } : null;
    }
    const claims = await this.tokens.verify(presented);
    const minter = claims && (await this.minterOf(claims.keyHash));
    if (!minter) return null;
    return claims.runId
      ? { runId: claims.runId, accountId: minter.account?.id }
      : { caller: { ...minter, readOnly: true } };
  }

  private async minterOf(keyHash: string): Promise<Caller | null> {
    if (keyHash === this.operator.keyHash) return this.operator;
    const row = await findKey(this.db, keyHash);
    return row ? customer(row) : null;
  }
}

const customer = ({ hash, accountId, agentId, aliasSalt, revision }: KeyRow): Caller => ({
  role: agentId ? 'agent' : 'owner',
  account: { id: accountId, aliasSalt, revision },
  agentId,
  keyHash: hash,
  readOnly: false,
});
