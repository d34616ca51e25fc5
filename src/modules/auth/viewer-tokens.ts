import { z } from 'zod';
import { LIMITS } from '../../lib/limits.ts';
import { parse } from '../../lib/validation.ts';
import { type Caller, requireWriter } from './caller.ts';
import type { Tokens } from './tokens.ts';

export const DEFAULT_VIEWER_SECONDS = 900;

const viewerTokenInput = z.strictObject({
  ttlSeconds: z.int().min(1).max(LIMITS.viewerTokenSeconds).nullish(),
});

export async function createViewerToken({ tokens }: { tokens: Tokens }, caller: Caller, input: unknown) {
  // A token that could mint another would never expire.
  requireWriter(caller);
  const { ttlSeconds } = parse(viewerTokenInput, input);
  const expiresAt = new Date((Math.ceil(Date.now() / 1000) + (ttlSeconds ?? DEFAULT_VIEWER_SECONDS)) * 1000);
  return { token: await tokens.sign({ keyHash: caller.keyHash }, expiresAt), expiresAt };
}
