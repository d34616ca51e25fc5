import { z } from 'zod';
import { openApiDocument } from '../openapi.ts';
import { type AnyRoute, route } from '../route.ts';
import { accountRoutes } from './accounts.ts';
import { agentRoutes } from './agents.ts';
import { episodeRoutes } from './episodes.ts';
import { mcpRoute } from './mcp.ts';
import { operationRoutes } from './operations.ts';
import { packRoutes } from './packs.ts';
import { runRoutes } from './runs.ts';

let document: ReturnType<typeof openApiDocument> | undefined;

export const ROUTES: AnyRoute[] = [
  ...agentRoutes,
  ...accountRoutes,
  ...episodeRoutes,
  ...packRoutes,
  ...runRoutes,
  mcpRoute,
  ...operationRoutes,
  route({
    id: 'getOpenApi',
    method: 'GET',
    path: '/openapi.json',
    summary: 'This document.',
    public: true,
    reply: z.looseObject({ openapi: z.string() }),
    handle({ services }) {
      document ??= openApiDocument(ROUTES);
      return { ...document, servers: [{ url: services.config.publicUrl ?? '/' }] };
    },
  }),
];
