// A closed-loop load generator on bare sockets. An HTTP client library would be slower than the servers it measures.
import { once } from 'node:events';
import { connect } from 'node:net';

export function httpRequest(method: string, path: string, key: string, body?: unknown): Buffer {
  const text = body === undefined ? '' : JSON.stringify(body);
  const content = text && `content-type: application/json\r\ncontent-length: ${Buffer.byteLength(text)}\r\n`;
  return Buffer.from(
    `${method} ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\naccept: application/json, text/event-stream\r\nauthorization: Bearer ${key}\r\n${content}\r\n${text}`,
  );
}

export const graphqlRequest = (key: string, query: string, variables = {}) =>
  httpRequest('POST', '/graphql', key, { query, variables });

/** One keep-alive connection. `send` resolves to a reply's body, which is valid until the next `send`. */
export async function openConnection(url: string) {
  let buffer = Buffer.allocUnsafe(1 << 18);
  let filled = 0;
  let bodyStart = 0;
  let end = 0;
  let waiting: { resolve(body: Buffer): void; reject(error: Error): void };

  function onRead(size: number) {
    filled += size;
    if (end === 0) {
      bodyStart = buffer.subarray(0, filled).indexOf('\r\n\r\n') + 4;
      if (bodyStart < 4) return true;
      end = bodyStart + Number(/content-length: (\d+)/i.exec(buffer.toString('latin1', 0, bodyStart))?.[1]);
      if (end >= buffer.length) buffer = Buffer.concat([buffer], end + 1);
    }
    if (filled < end) return true;
    const body = buffer.subarray(bodyStart, end);
    if (buffer.toString('latin1', 9, 12) === '200') waiting.resolve(body);
    else waiting.reject(new Error(buffer.toString('utf8', 0, filled)));
    filled = end = 0;
    return true;
  }

  const onread = { buffer: () => buffer.subarray(filled), callback: onRead };
  const socket = connect({ host: '127.0.0.1', port: Number(new URL(url).port), noDelay: true, onread });
  await once(socket, 'connect');
  socket
    .on('error', (error) => waiting.reject(error))
    .on('end', () => waiting.reject(new Error('Connection closed')));
  return {
    send: (request: Buffer) =>
      new Promise<Buffer>((resolve, reject) => {
        waiting = { resolve, reject };
        socket.write(request);
      }),
    close: () => socket.destroy(),
  };
}

/** Requests a second. `step(send)` makes and checks one or more requests, and each connection repeats it. */
export async function measureRate(url: string, step, { seconds, connections = 32 }) {
  const open = await Promise.all(Array.from({ length: connections }, () => openConnection(url)));
  let requests = 0;
  const start = performance.now();
  await Promise.all(
    open.map(async (connection) => {
      const send = (request: Buffer) => {
        requests += 1;
        return connection.send(request);
      };
      while (performance.now() - start < seconds * 1000) await step(send);
      connection.close();
    }),
  );
  return requests / ((performance.now() - start) / 1000);
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
