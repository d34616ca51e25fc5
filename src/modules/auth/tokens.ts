import { createHmac } from 'node:crypto';
import { type CryptoKey, decodeJwt, errors, jwtVerify, SignJWT } from 'jose';

export interface TokenClaims {
  /** The key that minted the token. The token dies with it. */
  keyHash: string;
  /** Set on a run token. */
  runId?: string;
}

/** An independent key for each use of the one secret. */
export const deriveKey = (secret: string, purpose: string) =>
  createHmac('sha256', secret).update(purpose).digest();

/** The run that a token claims to be for. Anyone can write such a claim. */
export function claimedRunOf(token: string): string | undefined {
  try {
    const { run } = decodeJwt(token);
    return typeof run === 'string' ? run : undefined;
  } catch {
    return undefined;
  }
}

/** Viewer and run tokens. The same claims give the same token, so none has to be stored. */
export class Tokens {
  private readonly key: Promise<CryptoKey>;

  constructor(secret: string) {
    const algorithm = { name: 'HMAC', hash: 'SHA-256' };
    this.key = crypto.subtle.importKey('raw', deriveKey(secret, 'tokens'), algorithm, false, [
      'sign',
      'verify',
    ]);
  }

  async sign({ keyHash, runId }: TokenClaims, expiresAt: Date): Promise<string> {
    return new SignJWT({ sub: keyHash, run: runId })
      .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
      .setExpirationTime(Math.ceil(expiresAt.getTime() / 1000))
      .sign(await this.key);
  }

  async verify(token: string): Promise<TokenClaims | null> {
    try {
      const { payload } = await jwtVerify<{ sub: string; run?: string }>(token, await this.key, {
        algorithms: ['HS256'],
        requiredClaims: ['exp', 'sub'],
      });
      return { keyHash: payload.sub, runId: payload.run };
    } catch (error) {
      if (error instanceof errors.JOSEError) return null;
      throw error;
    }
  }
}
