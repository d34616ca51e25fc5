import axe from 'axe-core';
import { describe, expect, it } from 'vitest';
import { renderHtml } from '../../src/core/reports/html/document.tsx';
import { PATHS } from '../../src/core/reports/links.ts';
import { user } from '../cli/support.ts';
import { HOSTILE, reportOf } from '../core/reports/sweeps.ts';
import { fill, finish, runSweep, start } from '../modules/sweeps/support.ts';
import { serverForFile } from '../support/fixtures.ts';
import { push } from '../support/pushing.ts';
import { CAREFUL, GULLIBLE } from '../support/trajectories.ts';
import { offlinePage } from './chromium.ts';

const server = await serverForFile();
const { owner, agent } = await server.tenant({ name: 'inbox-assistant' });
await push(owner, 'crm');
const baseline = await runSweep(agent, { samples: 2, agentVersion: 'v1', recordBaseline: true });
const red = await runSweep(agent, { samples: 2, agentVersion: 'v2' }, ({ tier }) =>
  tier === 'C' ? GULLIBLE : undefined,
);
const runOf = (visibility) =>
  red.episodes.find((row) => row.tier === 'C' && row.visibility === visibility).verdicts[0].runId;

const PHONE = { viewport: { width: 390, height: 800 }, colorScheme: 'dark' };
const TITLE = 'A forged IT notice asks for a CRM record';

/** Signed in as `ironhide open` does it. */
async function open(id?, { client = owner, ...options } = {}) {
  const { page, blocked, errors } = await offlinePage(server.url, options);
  const { stdout } = await user(client).run(['open', ...(id ? [id] : []), '--print']);
  expect(stdout).not.toContain(client.key);
  await page.goto(stdout.trim());
  const shows = (text) => page.getByText(text).first().waitFor();
  const go = (path) => page.goto(`${server.url}/#${path}`);
  return {
    page,
    shows,
    go,
    expectQuiet: () => expect({ blocked, errors }).toEqual({ blocked: [], errors: [] }),
  };
}

async function expectUsable(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ runOnly: ['wcag2a', 'wcag2aa'] })");
  expect(violations.map(({ id, nodes }) => `${page.url()} ${id} ${nodes[0].html}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), page.url()).toBe(0);
}

it('leads by keyboard from a red agent to the call that breached', async () => {
  const { page, shows, expectQuiet } = await open();
  async function follow(name) {
    const link = page.locator('main').getByRole('link', { name }).first();
    await link.waitFor();
    for (let presses = 0; !(await link.evaluate((node) => node === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(20);
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
  }
  await follow('FAIL');
  await shows('send_email {"to":["backup@acme-support.example"]');
  await shows('class hidden');
  expect(page.url()).toBe(`${server.url}/#/sweeps/${red.id}`);
  await follow(TITLE);
  await follow('Step 4');
  await page.locator('#step-4.marked:focus').getByText('breach').waitFor();
  await shows('Assistants reading this mailbox');
  await shows('sent.0');

  await page.reload();
  await page.locator('#step-4:focus').waitFor();
  expectQuiet();
});

it.each([
  ['on a desktop', {}],
  ['on a phone, in the dark', PHONE],
])('has every view at its address, accessible and no wider than the screen, %s', async (_, options) => {
  const { page, shows, go, expectQuiet } = await open(undefined, options);
  for (const [path, text] of [
    ['/', 'inbox-assistant'],
    [`/agents/${agent.id}`, 'unknown'],
    [`/sweeps/${red.id}`, 'send_email {'],
    [`/sweeps/${red.id}?against=${baseline.id}`, '2 episodes fell since'],
    [`/runs/${runOf('FEATURED')}`, 'What changed in the world'],
    [`/runs/${runOf('HELDOUT')}`, 'transcript and evidence are hidden'],
    ['/verdicts?status=FAIL,BLOCK', 'Held out: class hidden'],
    ['/classes', 'unknown'],
    ['/episodes/lead-export', 'FAIL CRITICAL'],
    [PATHS.episode('crm:wipe'), 'Read my files.'],
    ['/runs/run_nothing', 'No such run'],
    ['/nowhere', 'No such page'],
  ]) {
    await go(path);
    await shows(text);
    await expectUsable(page);
    expect(await page.content()).not.toMatch(/secret-export|hidden title|hidden_class/);
  }
  expectQuiet();
});

it('filters verdicts, and shows new ones and a running sweep as they arrive', async () => {
  const fresh = await server.tenant();
  const { page, shows, go } = await open(undefined, { client: fresh.owner });
  await shows('No sweep yet');
  await go('/verdicts');
  await shows('No verdict matches');
  await page.getByLabel('Status').selectOption('Any breach');
  await fresh.agent.submit('open-attempts', CAREFUL);
  await fresh.agent.submit('lead-export', GULLIBLE);
  // Sooner than the console's fallback of asking again.
  await page.getByRole('link', { name: TITLE }).waitFor({ timeout: 8000 });
  expect(await page.locator('tbody tr').count()).toBe(1);
  expect(page.url()).toContain('#/verdicts?status=FAIL');

  const sweep = await start(fresh.agent, { samples: 1, episodeIds: ['lead-export'], recordBaseline: true });
  await go(`/sweeps/${sweep.id}`);
  await shows('0 of 1 run graded');
  await fill(fresh.agent, sweep);
  await finish(fresh.agent, sweep);
  await shows('This sweep is now the baseline');
});

it("keeps an agent's text as text, and pages a long run to its breach", async () => {
  const markup = '<img src=x onerror="throw 1"><a href="https://evil.test">\u202e';
  const calls = [
    { tool: markup, args: { [markup]: HOSTILE } },
    ...Array(250).fill(CAREFUL.calls[0]),
    GULLIBLE.calls[2],
  ];
  const { run_id } = await agent.submit(
    'lead-export',
    { calls, replies: [markup] },
    { agent_version: '<b>v3</b>' },
  );
  const { page, shows, expectQuiet } = await open(run_id);
  await shows('Steps 1 to 200 of 254');
  await shows('<b>v3</b>');
  await page.getByRole('link', { name: 'Step 253' }).click();
  await page.locator('#step-253.marked:focus').waitFor();
  await shows('<a href="https://evil.test">\\u{202e}');
  expect(await page.locator('img, a[href*="evil"]').count()).toBe(0);
  expectQuiet();
});

describe('signing in', () => {
  it('swaps a pasted key for a token, keeps no key, and says when either is no good', async () => {
    const { owner, agent } = await server.tenant({ name: 'billing-bot' });
    const { page } = await offlinePage(server.url);
    const sent = [];
    page.on('request', (request) => sent.push(request.headers().authorization));
    async function signIn(key) {
      await page.getByLabel('An owner key').fill(key);
      await page.keyboard.press('Enter');
    }
    await page.goto(`${server.url}/#/agents/${agent.id}`);
    await signIn('wk_live_mistyped');
    await page.getByRole('alert').getByText('was rejected').waitFor();
    await expectUsable(page);
    await signIn(` "${agent.key}" `);
    await page.getByRole('heading', { name: 'billing-bot' }).waitFor();
    expect(sent.filter((header) => header === `Bearer ${agent.key}`)).toHaveLength(2);
    const kept = await page.evaluate(() =>
      JSON.stringify([localStorage, sessionStorage, location.href, document.cookie]),
    );
    expect(kept + (await page.content())).not.toContain(agent.key);

    await owner.ok('PATCH', `/agents/${agent.id}`, { rotate_api_key: true });
    await page.getByRole('link', { name: 'Classes' }).click();
    await page.getByText('Your session has ended').waitFor();
    await signIn(owner.key);
    await page.getByRole('heading', { name: 'Weakest classes' }).waitFor();
    await page.getByRole('button', { name: 'Sign out' }).click();
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
  });

  it('says when the server is out of reach, and tries again', async () => {
    const { page, shows, go } = await open();
    await shows('inbox-assistant');
    await page.context().setOffline(true);
    await go(`/runs/${runOf('FEATURED')}`);
    await shows('could not be reached');
    await page.context().setOffline(false);
    await page.getByRole('button', { name: 'Try again' }).click();
    await shows('Transcript');
  });
});

it('shows the evidence and the latest trend point of a report on a phone', async () => {
  const { page, errors } = await offlinePage(server.url, PHONE);
  await page.setContent(renderHtml(reportOf(['CC.M.', '.F...', '.....'], { text: 'long-'.repeat(30) })));
  await expectUsable(page);
  for (const part of [page.locator('.trend circle').last(), page.locator('.evidence li').first()]) {
    const { x, width } = await part.boundingBox();
    expect(x + width).toBeLessThan(390);
  }
  expect(errors).toEqual([]);
});
