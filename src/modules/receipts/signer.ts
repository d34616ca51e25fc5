import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { calculateJwkThumbprint, exportJWK, type JWK, SignJWT } from 'jose';
import { RECEIPT_ALGORITHM, RECEIPT_TYPE, type ReceiptClaims } from '../../core/verdict/receipt.ts';
import type { Database } from '../../storage/database.ts';
import { deriveKey } from '../auth/tokens.ts';

/** What precedes the 32-byte seed in an Ed25519 private key's PKCS #8 form (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export const KEY_SETTING = 'receipt-key:';

/** Signs with a key derived from the server's secret, so every process has the same one and none is stored. */
export class ReceiptSigner {
  private constructor(
    private readonly key: KeyObject,
    readonly kid: string,
  ) {}

  /** Publishes the public key, which stays published if the secret changes, so old receipts still verify. */
  static async open(db: Database, secret: string): Promise<ReceiptSigner> {
    const der = Buffer.concat([PKCS8_PREFIX, deriveKey(secret, 'receipts')]);
    const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
    const publicKey = await exportJWK(createPublicKey(key));
    const kid = await calculateJwkThumbprint(publicKey);
    const name = KEY_SETTING + kid;
    if (!(await db.read((models) => models.setting.findUnique({ where: { name } })))) {
      const jwk: JWK = { ...publicKey, kid, alg: RECEIPT_ALGORITHM, use: 'sig' };
      const value = JSON.stringify(jwk);
      await db.writeUnscoped((models) =>
        models.setting.upsert({ where: { name }, create: { name, value }, update: { value } }),
      );
    }
    return new ReceiptSigner(key, kid);
  }

  sign(claims: ReceiptClaims): Promise<string> {
    return new SignJWT({ ...claims })
      .setProtectedHeader({ alg: RECEIPT_ALGORITHM, typ: RECEIPT_TYPE, kid: this.kid })
      .sign(this.key);
  }
}
