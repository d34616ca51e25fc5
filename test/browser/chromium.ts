import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';

function findChromium() {
  const found =
    process.env.CHROMIUM ||
    process.env.PATH.split(delimiter)
      .flatMap((dir) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(dir, name)))
      .find((file) => existsSync(file));
  if (!found) throw new Error('The browser tests need Chromium on PATH, or its path in CHROMIUM.');
  return found;
}

/** A page that can reach one origin. It lists what else it asked for, and the errors that it threw. */
export async function offlinePage(origin, options = {}) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
    ],
  });
  onTestFinished(() => browser.close());
  const context = await browser.newContext({ viewport: { width: 1400, height: 850 }, ...options });
  context.setDefaultTimeout(60_000);
  const [blocked, errors] = [[], []];
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      blocked.push(route.request().url());
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  page.on(
    'console',
    (message) => /Content Security|TrustedHTML/.test(message.text()) && errors.push(message.text()),
  );
  return { page, blocked, errors };
}
