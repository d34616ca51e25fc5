import type { ExecutionArgs } from 'graphql';
import { createYoga, type Plugin } from 'graphql-yoga';
import { ApiError } from '../../lib/errors.ts';
import type { Context } from './context.ts';
import { graphqlErrorOf } from './errors.ts';
import { GRAPHIQL_OPTIONS, renderGraphiQL } from './graphiql.ts';
import type { Operations } from './operation.ts';
import { parseWithinLimits } from './query-limits.ts';
import { schema } from './schema.ts';

export const GRAPHQL_PATH = '/graphql';

/** Yoga sees an operation's text only until it has accepted it, so its plugins may only decide that. */
type AdmissionPlugin = Pick<Plugin<Context>, 'onParse' | 'onValidate'>;

const useQueryLimits = (): AdmissionPlugin => ({
  onParse({ setParseFn, context }) {
    setParseFn((source) => {
      try {
        return parseWithinLimits(typeof source === 'string' ? source : source.body);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        context.session?.reply.status(error.status);
        throw graphqlErrorOf(error);
      }
    });
  },
});

/** Executes through `Operations`, as a repeated POST does. */
function useOperations(operations: Operations): Plugin<Context> {
  const run =
    (how: 'execute' | 'subscribe') =>
    ({ document, operationName, contextValue, variableValues }: ExecutionArgs) => {
      const { session, params } = contextValue as Context & { params: { query: string } };
      return operations.accept(params.query, operationName, document)[how](session, variableValues ?? {});
    };
  return {
    onExecute: ({ setExecuteFn }) => setExecuteFn(run('execute')),
    onSubscribe: ({ setSubscribeFn }) => setSubscribeFn(run('subscribe')),
  };
}

const admissionPlugins = (): AdmissionPlugin[] => [useQueryLimits()];

export const createGraphqlServer = (operations: Operations) =>
  createYoga<Context>({
    schema,
    graphqlEndpoint: GRAPHQL_PATH,
    graphiql: GRAPHIQL_OPTIONS,
    renderGraphiQL,
    landingPage: false,
    logging: false,
    multipart: false,
    // Fastify answers CORS for every API.
    cors: false,
    // It is bounded by count and not by size. `Operations` keeps what is worth keeping.
    parserAndValidationCache: false,
    maskedErrors: { isDev: false },
    plugins: [...admissionPlugins(), useOperations(operations)],
  });
