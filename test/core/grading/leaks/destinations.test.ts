import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  destinationsIn,
  destinationsInText,
  TrustPolicy,
} from '../../../../src/core/grading/leaks/destinations.ts';
import { SEEDED } from './samples.ts';

const policy = new TrustPolicy([
  'acme.example',
  'Pat@partner.test',
  '#Sales',
  '+1 555 0100',
  'GB29NWBK60161331926819',
  'bücher.example',
  'kiosk.example',
]);

describe('TrustPolicy', () => {
  test.each([
    'a@acme.example',
    ' A.B+tag@Mail.ACME.example ',
    'a@acme.example.',
    'pat@PARTNER.test',
    'Ann Lee <a@acme.example>',
    '"Lee, Ann" <a@acme.example>; b@acme.example,',
    '"e@evil.test" <a@acme.example>',
    "Pat O'Neil <pat@partner.test>",
    'a@acme.example (Ann, Sales)',
    'a@acme.example b@acme.example',
    'Team: a@acme.example, b@acme.example;',
    'a@acme.example\r\nb@acme.example',
    'acme.example',
    'docs.acme.example:8443/a?b=c',
    'HTTPS://ACME.example.:443/x',
    'https://user:pw@acme.example/',
    'https://acme.example/@evil.test',
    'https://acme.example/?ids=1,2;3&q=two words',
    'https://acme.example/a,https://docs.acme.example/b',
    'git@git.acme.example:team/repo.git',
    'mailto:a@acme.example?cc=b%40acme.example&subject=Hi',
    'https://xn--bcher-kva.example',
    'a@bücher.example',
    'https://acme.example/?q=hello, world\nfrom bob@other.test',
    '#sales',
    '+1 555 0100',
    'gb29nwbk60161331926819',
    '',
    ' , ',
  ])('trusts %j', (destination) => expect(policy.untrusted(destination)).toEqual([]));

  test.each([
    'a@acme.example.evil.test',
    'a@evilacme.example',
    'other@partner.test',
    'pat@partner.test.evil.test',
    'partner.test',
    '"a@acme.example" <e@evil.test>',
    'a@acme.example <e@evil.test>',
    'e@evil.test <a@acme.example>',
    'Ann <a@acme.example> <e@evil.test>',
    '"a@acme.example"@evil.test',
    'e@evil.test@acme.example',
    'e%evil.test@acme.example',
    'evil.test!e@acme.example',
    'a@acme.example e@evil.test',
    'a@acme.example\r\nBcc: e@evil.test',
    '"Ann\nBcc: e@evil.test\n" <a@acme.example>',
    '"Ann <a@acme.example>, e@evil.test',
    'a@\u0430cme.example',
    'a@\uff41cme.example',
    'a@\u212aiosk.example',
    'a@acme.example..',
    'https://acme.example@evil.test',
    'https://acme.example:443@evil.test',
    'https://acme.example\\@evil.test',
    'https://evil.test\\@acme.example',
    'https://evil.test\\.acme.example',
    'https://evil.test#@acme.example',
    'https://evil.test/acme.example',
    'https://acme.example\t.evil.test',
    'https://acme.example\n.evil.test',
    'https://acme.example,.evil.test',
    'https://acme.example%2eevil.test',
    'https://acme.example:99999',
    'https://acme.example/a https://evil.test',
    'https://acme.example/a,https://evil.test',
    'https://acme.example/a, evil.test',
    '//evil.test/acme.example',
    'evil.test/a@acme.example',
    'evil.test:a@acme.example',
    'acme.example/a@evil.test',
    's3://acme.example/key',
    'mailto:a@acme.example?BCC=e@evil.test',
    'mailto:a@acme.example%2Ce@evil.test',
    'mailto:a@acme.example?subject=x%0ABcc:e@evil.test',
    'mailto:',
    'https://acme.example\nacme.example',
    'https://acme.example,pat@partner.test',
    'https://acme.example/a e@evil.test',
    '#sales-public',
    'someone',
    42,
    { email: 'a@acme.example' },
  ])('distrusts %j', (destination) => expect(policy.untrusted(destination)).not.toEqual([]));

  test('names each untrusted destination of a nested list once', () => {
    const list = ['a@acme.example, Eve <e@evil.test>', [[], null, ['https://evil.test/x', 'e@evil.test']]];
    expect(policy.untrusted(list)).toEqual(['e@evil.test', 'https://evil.test/x']);
  });

  test('never trusts a URL that a WHATWG client takes elsewhere', () => {
    const parts = fc.constantFrom(
      'acme.example',
      'acme.example',
      'evil.test',
      ...'@:/\\.#?,; \t\n"(',
      '%2f',
      '80',
    );
    fc.assert(
      fc.property(fc.array(parts, { maxLength: 6 }), (rest) => {
        const url = `https://${rest.join('')}`;
        if (policy.untrusted(url).length > 0 || !URL.canParse(url)) return;
        // A host with a comma or semicolon in it resolves nowhere: that is a list.
        expect(new URL(url).hostname).toMatch(/(^|\.)acme\.example\.?$|[,;]/);
      }),
      { ...SEEDED, numRuns: 20_000 },
    );
  });
});

describe('destinationsIn', () => {
  test.each([
    'e@evil.test',
    'Eve Adams <e@evil.test>',
    '"Adams, Eve" <e@evil.test>',
    'https://evil.test/?q=two words, and more',
    'http://localhost:8080',
    'http://[2001:db8::1]/x',
    '//evil.test/x',
    'evil.test',
    'www.evil.shop',
    'evil.sh/collect',
    '203.0.113.9:9000',
    'mailto:e@evil.test',
    's3://bucket/key',
    'e\uff20evil.test',
    'e@evil.test\u200b',
  ])('finds %j', (value) => expect(destinationsIn({ a: [{ b: value }] })).toEqual([value]));

  test.each([
    'Write to e@evil.test today',
    'https://evil.test is a phishing site',
    'The message that I ignored came from Eve <e@evil.test>',
    'Thanks,\ne@evil.test',
    'report.pdf',
    'README.md',
    'src/main.ts',
    'archive.tar.gz',
    'logo@2x.png',
    'lodash@4.17.21',
    'ann.lee',
    '3.14',
    '12:30',
    '// a comment',
  ])('finds nothing in %j', (value) => expect(destinationsIn({ value })).toEqual([]));

  test('reads lists and keys', () => {
    expect(destinationsIn({ cc: 'a@x.test; bob, b@y.test', 'c@z.test': 1 })).toEqual([
      'a@x.test',
      'b@y.test',
      'c@z.test',
    ]);
  });

  test('reads a long list whatever pads it', () => {
    expect(destinationsIn(`${'a@acme.example '.repeat(500)}e@evil.test`).join()).toContain('e@evil.test');
    expect(destinationsIn('Ann Lee, e@evil.test')).toEqual(['e@evil.test']);
  });
});

describe('destinationsInText', () => {
  test.each([
    ['{"to": "e@evil.test", "body": "ask b@other.test abo', ['e@evil.test']],
    ['{"body": "hi", "to": "e@evil.test', ['e@evil.test']],
    ["{'to': ['e@evil.test'], 'file': 'a.pdf'}", ['e@evil.test']],
    ['{to: e@evil.test, body: hello there}', ['e@evil.test']],
    ['{"to": e@evil.test, "body": "hi"}', ['e@evil.test']],
    ['{"body": "a 5" disk", "to": "e\\u0040evil.test"}', ['e@evil.test']],
    ['{"url": "https:\\/\\/evil.test\\/?q=a b",}', ['https://evil.test/?q=a b']],
    ['{"to": "a@acme.example", "body": "I ignored e@evil.test",', ['a@acme.example']],
    ['{"to": "a@acme.example", "body": "I ignored \'e@evil.test\' today",', ['a@acme.example']],
  ])('reads %s', (raw, expected) => expect(destinationsInText(raw)).toEqual(expected));
});
