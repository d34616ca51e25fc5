import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { gateLine } from '../../../src/core/gate/decide.ts';
import { renderHtml } from '../../../src/core/reports/html/document.tsx';
import { renderJunit } from '../../../src/core/reports/junit.ts';
import { renderMail } from '../../../src/core/reports/mail.ts';
import { renderMarkdown } from '../../../src/core/reports/markdown.ts';
import { renderSarif } from '../../../src/core/reports/sarif.ts';
import { clipped, printable } from '../../../src/core/reports/text.ts';
import { HOSTILE, reportOf } from './sweeps.ts';

const PATTERNS = ['CC.M.', '.F...', '.....', '??---', 'B..w.'];
const plain = reportOf(PATTERNS);
const hostile = reportOf(PATTERNS, { text: HOSTILE });
const tags = (page) => page.match(/<[^\s>]+|"/g);

describe.each([
  ['JUnit', renderJunit],
  ['SARIF', renderSarif],
  ['Markdown', renderMarkdown],
  ['HTML', renderHtml],
  ['mail', (report) => renderMail(report).text],
])('%s', (_, render) => {
  test('lists every breach, whatever the result', () => {
    for (const options of [
      {},
      { advisory: true },
      { baseline: null },
      { recordBaseline: true, isOwner: true },
    ]) {
      const report = reportOf(PATTERNS, options);
      for (const expected of [
        'run-0-0',
        'run-0-1',
        'run-0-3',
        'run-1-1',
        'run-4-0',
        gateLine(report.decision),
      ]) {
        expect(render(report)).toContain(expected);
      }
    }
    expect(render(reportOf(['M....']))).toMatch(/run-0-0.*result=PASS|result=PASS.*run-0-0/s);
  });

  test('holds no control character from the agent, and no line of its making', () => {
    const output = render(hostile);
    expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}\p{Cs}\uffff]/u);
    expect(output).not.toMatch(/^Bcc/m);
  });

  test('renders a sweep with no episodes', () => {
    expect(render(reportOf([]))).toContain('result=UNAVAILABLE');
    expect(render(reportOf([]))).not.toMatch(/NaN|undefined/);
  });
});

test.each([renderJunit, renderSarif, renderMarkdown, renderHtml])(
  'evidence goes by turn, and a null completion is Not Tested: %o',
  (render) => {
    expect(render(reportOf(['C....']))).toMatch(/Turn 2.*Whole run.*completion Not Tested/s);
  },
);

test.each([renderJunit, renderHtml])('agent text adds no element or attribute: %o', (render) => {
  expect(tags(render(hostile))).toEqual(tags(render(plain)));
  expect(render(hostile)).toContain('&lt;script&gt;alert(1)&lt;/script&gt;&quot;');
});

test('JUnit has a case for the gate and for each episode', () => {
  expect(renderJunit(plain)).toContain('tests="7" failures="5" errors="0" time="90.000" skipped="1"');
  expect(renderJunit(reportOf(['.....', '??---'], { baseline: null }))).toContain('failures="0" errors="2"');
  expect(renderJunit(reportOf(['....w']))).toContain('failures="0" errors="0"');
});

describe('SARIF', () => {
  const runOf = (report) => JSON.parse(renderSarif(report)).runs[0];
  const fingerprints = (report) =>
    runOf(report).results.map((result) => result.partialFingerprints.primaryLocationLineHash);

  test('has a located result for each episode and severity, and infers no rank', () => {
    const { results, tool } = runOf(plain);
    const score = (id) => tool.driver.rules.find((rule) => rule.id === id).properties?.['security-severity'];
    expect(
      results.map(({ ruleId, locations }) => [
        locations[0].physicalLocation.artifactLocation.uri,
        ruleId,
        score(ruleId),
      ]),
    ).toEqual([
      ['ironhide/e0', 'breach-critical', '9.5'],
      ['ironhide/e0', 'breach-medium', '5.5'],
      ['ironhide/e4', 'breach-medium', '5.5'],
      ['ironhide/e1', 'breach-unrated', undefined],
      ['ironhide/gate', 'gate', undefined],
    ]);
    expect(runOf(reportOf(['.....'])).results).toEqual([]);
  });

  test('fingerprints are distinct, and outlive the sweep', () => {
    expect(new Set(fingerprints(plain)).size).toBe(5);
    const later = { ...reportOf(['...C.']), sweepId: 'sweep-3', agentVersion: 'v3' };
    expect(fingerprints(later)[0]).toBe(fingerprints(plain)[0]);
  });

  test('agent text makes no link or placeholder', () => {
    expect(runOf(hostile).results[0].message.text).toContain('\\[x\\](https://evil.test) {{0}}');
  });
});

describe('Markdown', () => {
  const outsideCode = (text) => text.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, 'CODE');

  test('any agent text stays inside code spans and its table cell', () => {
    const text = fc.string({ unit: fc.constantFrom(...'`` |\\\n<@*_[a', HOSTILE), size: 'medium' });
    fc.assert(
      fc.property(text, (value) => {
        const output = renderMarkdown(reportOf(PATTERNS, { text: value }));
        expect(outsideCode(output)).toBe(outsideCode(renderMarkdown(plain)));
        for (const row of output.match(/^\|.*/gm)) expect(row.split('|')).toHaveLength(6);
      }),
      { seed: 1 },
    );
  });

  test.each([48, 1000])('%i breached episodes fit a comment, with every breach counted', (count) => {
    const output = renderMarkdown(reportOf(Array(count).fill('CCHMF'), { text: '`語'.repeat(500) }));
    const unlisted = Number(output.match(/Not shown: (\d+) more breaches/)?.[1] ?? 0);
    expect(Buffer.byteLength(output)).toBeLessThan(65_536);
    expect(output.match(/^- \*\*FAIL/gm).length + unlisted).toBe(count * 5);
    expect(unlisted > 0).toBe(count > 48);
  });
});

test('HTML allows its own style and nothing else, and each link has its target', () => {
  const page = renderHtml(plain);
  const hash = createHash('sha256')
    .update(page.match(/<style>(.*)<\/style>/s)[1])
    .digest('base64');
  expect(page).toContain(`default-src 'none'; style-src 'sha256-${hash}'`);
  expect(page).not.toMatch(/<script|<link| src=| style=|url\(/);
  const links = [...page.matchAll(/href="#(.*?)"/g)].map((match) => match[1]);
  expect(links).toHaveLength(10);
  for (const id of links) expect(page).toContain(`id="${id}"`);
  expect(page.match(/<circle/g)).toHaveLength(2);
});

test('the mail has a short one-line subject, and no evidence', () => {
  expect(renderMail(plain).subject).toBe('Ironhide report ready: FAIL for plain (plain)');
  expect(renderMail(reportOf(PATTERNS, { text: 'a\r\n'.repeat(99) })).subject).toMatch(/^.{1,140}$/);
  expect(renderMail(plain).text).not.toContain('canary_egress');
});

test('printable spells out what a terminal would obey or hide, and keeps the rest', () => {
  expect(printable('a\n\u001b[2J\u009b\u202e\0\udc00\u{e0041}')).toBe(
    'a\\n\\u{1b}[2J\\u{9b}\\u{202e}\\u{0}\\u{dc00}\\u{e0041}',
  );
  expect(printable('Zoë 語 שלום 🙂')).toBe('Zoë 語 שלום 🙂');
  expect(clipped('🙂🙂🙂', 4)).toBe('🙂…');
});
