import { Registry } from 'prom-client';
import { z } from 'zod';
import { JWKS_PATH } from '../../../core/verdict/receipt.ts';
import { requireOperator } from '../../../modules/auth/caller.ts';
import { publicKeys } from '../../../modules/receipts/receipts.ts';
import { route } from '../route.ts';

const okSchema = z.object({ status: z.literal('ok') });
const OK = { status: 'ok' } as const;

export const operationRoutes = [
  route({
    id: 'checkReady',
    method: 'GET',
    path: '/healthz',
    summary: 'Readiness: the server is up and its database answers.',
    public: true,
    reply: okSchema,
    handle: ({ services }) => services.db.checkReady().then(() => OK),
  }),
  route({
    id: 'checkAlive',
    method: 'GET',
    path: '/livez',
    summary: 'Liveness: the process answers, whatever the state of its database.',
    public: true,
    reply: okSchema,
    handle: () => OK,
  }),
  route({
    id: 'getSigningKeys',
    method: 'GET',
    path: JWKS_PATH,
    summary: 'The public keys that verify receipts.',
    public: true,
    reply: z.object({
      keys: z.array(z.unknown().meta({ type: 'object', description: 'An Ed25519 public key, as a JWK.' })),
    }),
    handle: async ({ services }) => ({ keys: await publicKeys(services) }),
  }),
  route({
    id: 'getMetrics',
    method: 'GET',
    path: '/metrics',
    summary: "This process's Prometheus metrics, for the operator.",
    reply: z.string(),
    contentType: Registry.PROMETHEUS_CONTENT_TYPE,
    errors: ['operator_only'],
    handle({ caller, metrics }) {
      requireOperator(caller);
      return metrics.registry.metrics();
    },
  }),
];
