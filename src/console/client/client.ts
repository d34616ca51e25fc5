import { Client, type CombinedError, fetchExchange, mapExchange } from 'urql';
import { LIMITS } from '../../lib/limits.ts';
import {
  ViewerDocument,
  type ViewerQuery,
  ViewerTokenDocument,
  type ViewerTokenMutation,
} from './operations.generated.ts';

export const codeOf = (error: CombinedError) => error.graphQLErrors[0]?.extensions.code;

export const explain = ({ graphQLErrors: [first] }: CombinedError) =>
  first?.message ?? 'The server could not be reached. Check that it is running, and that you are online.';

/** With no cache: the server has one, which is never stale. */
export const createClient = (credential: string, onRejected = () => {}) =>
  new Client({
    url: 'graphql',
    preferGetMethod: false,
    fetchSubscriptions: true,
    fetchOptions: { headers: { authorization: `Bearer ${credential}` } },
    exchanges: [
      mapExchange({
        onError(error) {
          if (codeOf(error) === 'unauthorized') onRejected();
        },
      }),
      fetchExchange,
    ],
  });

/** Swaps a key for a viewer token. A viewer token stands for itself. */
export async function tokenFor(credential: string): Promise<string> {
  const client = createClient(credential);
  const asked = await client.query<ViewerQuery>(String(ViewerDocument), {});
  if (asked.error) throw new Error(explain(asked.error));
  if (asked.data?.viewer.readOnly) return credential;
  const { data, error } = await client.mutation<ViewerTokenMutation>(String(ViewerTokenDocument), {
    ttlSeconds: LIMITS.viewerTokenSeconds,
  });
  if (error) throw new Error(explain(error));
  return data?.createViewerToken?.token as string;
}
