import { generateKeyPairSync } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MASK, Masker } from '../../src/vault/masker.ts';

function maskerOf(...secrets) {
  const masker = new Masker();
  for (const secret of secrets) masker.add(secret);
  return masker;
}

function streamed(masker, chunks) {
  const stream = masker.stream();
  return chunks.map((chunk) => stream.push(chunk)).join('') + stream.end();
}

const base64 = (text) => Buffer.from(text).toString('base64');
const wrapped = (text, width, end = '\n') => text.match(new RegExp(`.{1,${width}}`, 'g')).join(end);

const encodings = {
  plain: (secret) => secret,
  base64,
  'base64 after echo': (secret) => base64(`${secret}\n`),
  'wrapped base64': (secret) => wrapped(base64(secret), 76),
  'set -x': (secret) => secret.replaceAll("'", String.raw`'\''`),
  url: encodeURIComponent,
  form: (secret) => new URLSearchParams({ v: secret }).toString().slice(2),
  json: (secret) => JSON.stringify(secret).slice(1, -1),
};

// Harmless text uses characters that are in no secret and no encoding, so the right result is known exactly.
const harmless = fc.string({ unit: fc.constantFrom('¦', '§', '¶'), minLength: 1, maxLength: 15 });
const secrets = fc
  .string({
    unit: fc.constantFrom(...Array.from('abcXYZ019 /+=&%"\\\'<?~\n€ü😀')),
    minLength: 4,
    maxLength: 90,
    size: 'max',
  })
  .map((text) => text.trim())
  .filter((text) => text.length >= 4);

describe('properties', () => {
  test('a secret in any encoding, cut at any boundary, becomes exactly one mask', async () => {
    await fc.assert(
      fc.property(secrets, harmless, harmless, (secret, before, after) => {
        const masker = maskerOf(secret);
        for (const encode of Object.values(encodings)) {
          const text = before + encode(secret) + after;
          const results = new Set([streamed(masker, text.split(''))]);
          for (let cut = 0; cut <= text.length; cut++) {
            results.add(streamed(masker, [text.slice(0, cut), text.slice(cut)]));
          }
          expect([...results]).toEqual([before + MASK + after]);
        }
      }),
      { seed: 4, numRuns: 60 },
    );
  });

  test('inside longer, wrapped base64, no run of a secret survives', async () => {
    const padding = fc.string({ unit: fc.constant('\0'), maxLength: 120, size: 'max' });
    await fc.assert(
      fc.property(
        secrets,
        padding,
        fc.constantFrom(64, 76),
        fc.constantFrom('\n', '\r\n'),
        (secret, pad, width, end) => {
          fc.pre(secret.length >= 6);
          const text = wrapped(base64(pad + secret + pad), width, end);
          const masked = streamed(maskerOf(secret), text.split(''));
          // NUL bytes encode as A. Only the two characters shared with the neighbours may be left.
          expect(masked.replace(/[A=*\r\n]/g, '').length).toBeLessThanOrEqual(2);
        },
      ),
      { seed: 4, numRuns: 200 },
    );
  });

  test('overlapping secrets give the same result however the text is cut, and none is left', async () => {
    const text = (minLength, maxLength) =>
      fc.string({ unit: fc.constantFrom('a', 'b'), minLength, maxLength });
    await fc.assert(
      fc.property(
        fc.array(text(2, 12), { minLength: 1, maxLength: 3 }),
        fc.array(text(0, 15)),
        (known, chunks) => {
          const masker = maskerOf(...known);
          const masked = streamed(masker, chunks);
          expect(masked).toBe(masker.text(chunks.join('')));
          for (const secret of known) expect(masked).not.toContain(secret);
        },
      ),
      { seed: 4, numRuns: 500 },
    );
  });
});

test('only a possible start of a secret is held back', () => {
  const stream = maskerOf('hunter2-and-more').stream();
  expect(stream.push('starting\nkey: hunter2')).toBe('starting\nkey: ');
  expect(stream.push('-and-more\n')).toBe(`${MASK}\n`);
  // Its base64 starts with "a", which must not hold a finished line back.
  expect(stream.push('pizza\n')).toBe('pizza\n');
  expect(stream.push('hunt')).toBe('');
  expect(stream.push('ing.\n')).toBe('hunting.\n');
  expect(stream.push('hunt') + stream.end()).toBe('hunt');
});

test('a private key is masked with CRLF, JSON-escaped, and line by line', () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-384' }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  });
  const masker = maskerOf(key);
  expect(masker.text(key.replaceAll('\n', '\r\n'))).toBe(`${MASK}\r\n`);
  expect(masker.text(JSON.stringify({ key }))).toBe(`{"key":"${MASK}\\n"}`);
  expect(masker.text(`line: ${key.split('\n')[2]}!`)).toBe(`line: ${MASK}!`);
});

test('a pretty-printed JSON secret leaves other JSON alone', () => {
  const account = { token: 'abcdef-123456', scopes: [1] };
  const masker = maskerOf(JSON.stringify(account, null, 2));
  expect(streamed(masker, ['{"ok":[1]}\n'])).toBe('{"ok":[1]}\n');
  expect(masker.text(JSON.stringify(account))).toBe(MASK);
});

test("other languages' encoders are covered", () => {
  const masker = maskerOf('pä/ss <w>!');
  const printed = [
    'p\\u00e4/ss <w>!',
    'p\\u00e4\\/ss <w>!',
    'pä/ss \\u003cw\\u003e!',
    'p%C3%A4/ss%20%3Cw%3E%21',
    'p%c3%a4%2fss+%3cw%3e%21',
  ];
  expect(printed.map((text) => masker.text(text))).toEqual(printed.map(() => MASK));
});

test('values are masked in strings, keys and numbers, and otherwise keep their types', () => {
  expect(maskerOf('483921').value({ pin: 483_921, k483921: ['x 483921', 7, null, true] })).toEqual({
    pin: MASK,
    [`k${MASK}`]: [`x ${MASK}`, 7, null, true],
  });
});

test('a stream masks a secret that was added after it was made', () => {
  const masker = new Masker();
  const stream = masker.stream();
  expect(stream.push('one ')).toBe('one ');
  masker.add('late-secret');
  expect(stream.push('late-secret.')).toBe(`${MASK}.`);
});
