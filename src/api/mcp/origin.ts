import { ApiError } from '../../lib/errors.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export interface OriginSettings {
  corsOrigins: string[];
  publicUrl: string | undefined;
}

/** MCP's guard against DNS rebinding. The Host header is no evidence, because the same page chooses it. */
export function requireKnownOrigin(
  { corsOrigins, publicUrl }: OriginSettings,
  origin: string | undefined,
): void {
  if (
    origin === undefined ||
    corsOrigins.includes(origin) ||
    origin === (publicUrl && new URL(publicUrl).origin)
  )
    return;
  if (URL.canParse(origin) && LOOPBACK.includes(new URL(origin).hostname)) return;
  throw new ApiError(
    'origin_not_allowed',
    'A web page may call MCP only from an origin in IRONHIDE_CORS_ORIGINS.',
  );
}
