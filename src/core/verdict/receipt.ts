import type { VerdictJson } from './verdict-json.ts';

export const RECEIPT_TYPE = 'ironhide-receipt+jwt';
export const RECEIPT_ALGORITHM = 'EdDSA';
export const JWKS_PATH = '/.well-known/jwks.json';

export interface ReceiptClaims {
  /** The run id. */
  sub: string;
  /** When the verdict was stored. */
  iat: number;
  agent_id: string;
  /** Always the masked view. */
  verdict: VerdictJson;
}
