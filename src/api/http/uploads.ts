import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { FairQueue } from '../../lib/queues.ts';
import { callerOf, tenantOf } from '../../modules/auth/caller.ts';
import type { Gateway } from './gateway.ts';

const READ_FREELY_BYTES = 256 * 1024;
const UPLOADS_PER_TENANT = 4;

/**
 * Reads only a few of a tenant's large bodies at a time, and none that has no live credential. The others
 * wait in the network, so that many at once cannot fill the memory. A slow sender delays only its own tenant.
 */
export function paceUploads(app: FastifyInstance, gateway: Gateway): void {
  const queue = new FairQueue(Infinity, UPLOADS_PER_TENANT);

  async function takeTurn(request: FastifyRequest, { raw }: FastifyReply) {
    const credential = await gateway.services.authenticator.identify(request.headers.authorization);
    // A route counts a request that reaches it. This one will not, and is a failed login all the same.
    if (!credential) callerOf(await gateway.identify(request), request.headers.authorization);
    await new Promise<void>((begin) =>
      queue.run(tenantOf(credential), async () => {
        begin();
        if (!raw.destroyed) await new Promise((end) => raw.once('close', end));
      }),
    );
  }

  async function* paced(request: FastifyRequest, reply: FastifyReply, payload: Readable) {
    let bytes = 0;
    try {
      for await (const chunk of payload.iterator({ destroyOnReturn: false })) {
        const wasFree = bytes <= READ_FREELY_BYTES;
        bytes += chunk.length;
        if (wasFree && bytes > READ_FREELY_BYTES) await takeTurn(request, reply);
        yield chunk;
      }
    } finally {
      // The rest of a refused body is let through unread, so that its sender gets to hear the refusal.
      payload.resume();
    }
  }

  app.addHook('preParsing', (request, reply, payload, done) => {
    const { 'content-length': length, 'transfer-encoding': chunked } = request.headers;
    if (!chunked && !(Number(length) > READ_FREELY_BYTES)) return done(null, payload);
    const body = Readable.from(paced(request, reply, payload), { objectMode: false });
    // Fastify stops listening once it has refused a body, which can still fail after that.
    done(
      null,
      body.on('error', () => {}),
    );
  });
}
