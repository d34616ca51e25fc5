import type { FastifyInstance } from 'fastify';
import { ApiError } from '../../lib/errors.ts';
import { expireRun } from '../../modules/live/recording.ts';
import type { ApiServices } from '../services.ts';

/**
 * A run token only sends calls, so a body of its that is too large to read is a call that goes unrecorded.
 * The run is then cut short, as a full one is, so that it cannot end in PASS.
 */
export function cutShortOnLostCalls(app: FastifyInstance, { authenticator, db }: ApiServices): void {
  app.addHook('onError', async (request, _reply, error) => {
    if ((error instanceof ApiError ? error.status : error.statusCode) !== 413) return;
    const credential = await authenticator.identify(request.headers.authorization);
    if (credential && 'runId' in credential) await expireRun(db, credential.runId);
  });
}
