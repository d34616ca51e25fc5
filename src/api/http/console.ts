import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';
import { sha256 } from '../../lib/ids.ts';
import { packagePath } from '../../lib/paths.ts';

const FILES = [
  { url: '/', name: 'index.html', type: 'text/html' },
  { url: '/console.js', name: 'console.js', type: 'text/javascript' },
  { url: '/console.css', name: 'console.css', type: 'text/css' },
];

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
};

/** The web console's files. They hold no data, so they need no key. */
export function mountConsole(app: FastifyInstance): void {
  for (const { url, name, type } of FILES) {
    let file: { text: string; etag: string } | undefined;
    app.get(url, async (request, reply) => {
      if (!file) {
        const text = await readFile(packagePath(`dist/console/${name}`), 'utf8');
        file = { text, etag: `"${sha256(text)}"` };
      }
      reply.headers({ ...HEADERS, etag: file.etag }).type(`${type}; charset=utf-8`);
      return request.headers['if-none-match'] === file.etag ? reply.status(304).send() : file.text;
    });
  }
}
