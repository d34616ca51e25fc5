import { Client } from '../../support/client.ts';

/** A client that holds a viewer token of this one's key. */
export async function mintViewer(client, ttlSeconds) {
  const mint = 'mutation ($ttlSeconds: Int) { createViewerToken(ttlSeconds: $ttlSeconds) { token } }';
  return new Client(client.url, (await client.data(mint, { ttlSeconds })).createViewerToken.token);
}

/** All of a reply that a client can act on. Only the order of `errors` and `data` is left free. */
export const essenceOf = ({ status, headers, body }) =>
  JSON.stringify([
    status,
    headers.get('content-type'),
    headers.get('www-authenticate'),
    Object.entries(body).sort(([a], [b]) => a.localeCompare(b)),
  ]);
