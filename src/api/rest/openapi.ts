import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { ERRORS, type ErrorCode } from '../../lib/errors.ts';
import { LIMITS } from '../../lib/limits.ts';
import { problemSchema } from './problem.ts';
import { type AnyRoute, snakeCase } from './route.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const ANY_ROUTE: ErrorCode[] = ['bad_request', 'internal_error', 'storage_unavailable'];
const WITH_CREDENTIAL: ErrorCode[] = ['unauthorized', 'insufficient_scope', 'rate_limited'];
/** A body is taken in even where the route has no use for one. */
const UNLESS_GET: ErrorCode[] = ['payload_too_large', 'unsupported_media_type'];
const WITH_BODY: ErrorCode[] = ['malformed_json', 'validation_error'];

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'Makes the request safe to repeat for 24 hours: it is answered as before and charged once.',
  schema: { type: 'string', minLength: 1, maxLength: LIMITS.idempotencyKeyLength },
};

class Components {
  readonly schemas: Record<string, unknown> = {};

  /** Converts a schema, moving the named schemas within it to the document's components. */
  describe(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
    const wrapped = JSON.stringify(z.toJSONSchema(z.object({ schema }), { io }));
    const { properties, $defs } = JSON.parse(wrapped.replaceAll('"#/$defs/', '"#/components/schemas/'));
    Object.assign(this.schemas, $defs);
    return properties.schema;
  }
}

const inSnakeCase = ({ shape }: z.ZodObject) =>
  z.strictObject(Object.fromEntries(Object.entries(shape).map(([name, field]) => [snakeCase(name), field])));

function parametersOf(route: AnyRoute, components: Components) {
  const inPath = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries(route.query?.shape ?? {}).map(([name, field]) => ({
    name,
    in: 'query',
    schema: components.describe(field, 'output'),
  }));
  return [...inPath, ...inQuery, ...(route.idempotent ? [IDEMPOTENCY_KEY] : [])];
}

function refusalsOf(route: AnyRoute, components: Components) {
  const codes: ErrorCode[] = [
    ...(route.errors ?? []),
    ...(route.public ? [] : WITH_CREDENTIAL),
    ...(route.method === 'GET' ? [] : UNLESS_GET),
    ...(route.body ? WITH_BODY : []),
    ...(route.query ? (['validation_error'] as const) : []),
    ...ANY_ROUTE,
  ];
  const problem = components.describe(problemSchema, 'output');
  return Object.fromEntries(
    [...new Set(codes.map((code) => ERRORS[code][0]))].map((status) => {
      const given = codes.filter((code) => ERRORS[code][0] === status);
      const schema = { allOf: [problem, { type: 'object', properties: { code: { enum: given } } }] };
      const description = given.map((code) => `\`${code}\`: ${ERRORS[code][1]}`).join('\n\n');
      return [status, { description, content: { 'application/problem+json': { schema } } }];
    }),
  );
}

function requestBodyOf(bodies: z.ZodObject[], components: Components) {
  const schemas = bodies.map(inSnakeCase);
  const schema = schemas.length > 1 ? z.union(schemas) : (schemas[0] as z.ZodObject);
  return {
    required: !schema.safeParse({}).success,
    content: { 'application/json': { schema: components.describe(schema, 'input') } },
  };
}

function responsesOf(route: AnyRoute, components: Components) {
  const mediaType = (route.contentType ?? 'application/json').replace(/;.*/, '');
  const content = { [mediaType]: { schema: components.describe(route.reply, 'output') } };
  const refusals = refusalsOf(route, components);
  const responses = { ...refusals, 200: { description: 'Success.', content } };
  if (route.id !== 'mcp') return responses;
  const { description, content: problem } = refusals[400] ?? {};
  return {
    ...responses,
    202: { description: 'A notification was taken.' },
    400: { description: `A JSON-RPC error, or:\n\n${description}`, content: { ...problem, ...content } },
  };
}

/** Made from the schemas that check the requests and type the replies. */
export function openApiDocument(routes: AnyRoute[]) {
  const components = new Components();
  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes) {
    paths[route.path] = {
      ...paths[route.path],
      [route.method.toLowerCase()]: {
        operationId: route.id,
        summary: route.summary,
        security: route.public ? [] : [{ bearer: [] }],
        parameters: parametersOf(route, components),
        requestBody: route.body && requestBodyOf(route.body, components),
        responses: responsesOf(route, components),
      },
    };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Ironhide REST API',
      version: manifest.version,
      license: { name: 'MIT', identifier: 'MIT' },
    },
    paths,
    components: {
      schemas: components.schemas,
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
    },
  };
}
