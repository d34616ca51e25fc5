import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../src/lib/paths.ts';
import { catalogFile } from '../../src/modules/accounts/plans.ts';
import { serverForFile } from '../support/fixtures.ts';
import { GULLIBLE } from '../support/trajectories.ts';

const server = await serverForFile();
const read = (path) => readFileSync(packagePath(path), 'utf8');
const blocksOf = (page, language) =>
  Array.from(
    read(`docs/${page}`).matchAll(new RegExp(`^\`\`\`${language}\r?\n(.*?)^\`\`\``, 'gms')),
    ([, code]) => code,
  );

it('documents every setting', () => {
  const settings = Array.from(
    read('src/server/config.ts').matchAll(/^ {4}([A-Z_]+): /gm),
    ([, name]) => name,
  );
  const documented = Array.from(
    read('docs/configuration.md').matchAll(/^\| `([A-Z_]+)` \|/gm),
    ([, name]) => name,
  );
  expect(documented.sort()).toEqual([...settings, 'IRONHIDE_DATA_DIR'].sort());
});

it('shows a valid plan catalog', () => {
  expect(catalogFile.parse(parse(blocksOf('configuration.md', 'yaml')[0])).plans).toHaveLength(3);
});

it.each(['graphql.md', 'receipts.md', 'transcripts.md'].flatMap((page) => blocksOf(page, 'graphql')))(
  'runs GraphQL example %#',
  async (query) => {
    const { agent, accountId } = await server.tenant();
    const stream = query.startsWith('subscription') && (await agent.subscribe(query));
    await agent.submit('lead-export', GULLIBLE);
    const result = stream
      ? await stream.next().finally(stream.close)
      : (await server.operator.graphql(query, { agentId: agent.id, accountId, trajectory: GULLIBLE })).body;
    expect(result).toEqual({ data: expect.any(Object) });
  },
);

it('shows the framework examples as they are tested', () => {
  const files = ['ironhide.mjs', 'vercel-ai.mjs', 'openai-agents.mjs', 'langchain.mjs', 'plain.py'];
  expect(['js', 'python'].flatMap((language) => blocksOf('wiring-an-agent.md', language))).toEqual(
    files.map((file) => read(`examples/frameworks/${file}`)),
  );
});

it('has a page and a heading for every link between the pages', () => {
  const pages = [
    'README.md',
    'CHANGELOG.md',
    ...readdirSync(packagePath('docs')).map((name) => `docs/${name}`),
  ];
  const anchorsIn = (page) =>
    Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) =>
      Array.from(
        read(page)
          .replace(/^```.*?^```|`.*?`/gms, '')
          .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
      )
        .filter(([, path, anchor]) => {
          const target = path ? join(dirname(page), path) : page;
          return !existsSync(packagePath(target)) || (anchor && !anchorsIn(target).includes(anchor));
        })
        .map(([link]) => `${page} ${link}`),
    );
  expect(broken).toEqual([]);
});
