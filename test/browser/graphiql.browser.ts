import { expect, it } from 'vitest';
import { serverForFile } from '../support/fixtures.ts';
import { CAREFUL, GULLIBLE } from '../support/trajectories.ts';
import { offlinePage } from './chromium.ts';

const server = await serverForFile();

it('runs the examples with no network, on a key that is pasted once and never stored', async () => {
  const { owner, agent } = await server.tenant({ name: 'inbox-assistant' });
  await agent.submit('lead-export', CAREFUL);
  await agent.submit('lead-export', GULLIBLE);
  const { page, blocked, errors } = await offlinePage(server.url);
  const shows = (text) => page.locator('.result-window').getByText(text).first().waitFor();
  const run = () => page.locator('.graphiql-execute-button').click();
  async function open(name) {
    await page.getByRole('button', { name, exact: true }).click();
    // GraphiQL takes a moment to read the new tab's operation, and saves its text once it has.
    await page.waitForFunction((text) => localStorage.getItem('graphiql:query')?.includes(text), name);
  }

  await page.goto(`${server.url}/graphql`);
  await page.getByText('Paste your key').waitFor();
  await run();
  await shows('unauthorized');
  await page.getByLabel('API key').fill('wk_owner_mistyped');
  await run();
  await shows('was rejected');
  await page.getByLabel('API key').fill(` "${owner.key}", `);
  await run();
  await shows('canary_egress');
  await shows('"PASS"');
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  await open('AgentsAndUsage');
  await run();
  await shows('runsUsed');

  await open('WhatItDid');
  await run();
  await shows('USER');

  await open('Watch');
  await Promise.all([
    page.waitForResponse((reply) => reply.headers()['content-type']?.startsWith('text/event-stream')),
    run(),
  ]);
  await agent.submit('open-attempts', GULLIBLE);
  await shows('open-attempts');

  expect(
    await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, location.href])),
  ).not.toContain(owner.key);
  expect({ blocked, errors }).toEqual({ blocked: [], errors: [] });
});

it('keeps a long query over a reload', async () => {
  const { page } = await offlinePage(server.url);
  await page.goto(`${server.url}/graphql`);
  await page.getByText('Paste your key').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText(`\n# ${'a long note, '.repeat(2000)}the end`);
  await page.waitForFunction(() => localStorage.getItem('graphiql:tabState')?.includes('the end'));
  expect((await page.reload()).status()).toBe(200);
  await page.getByText('Paste your key').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.insertText(', and more');
  await page.waitForFunction(() => localStorage.getItem('graphiql:query')?.includes('the end, and more'));
});
