import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { nameSchema } from '../../src/vault/names.ts';
import { matchesSelector, parseSelector, selectorProblem, selectorSql } from '../../src/vault/selector.ts';
import { startTestApp } from '../support/test-app.ts';

let app;
beforeAll(async () => (app = await startTestApp({ worker: false })));
afterAll(() => app.close());

const TAGS = ['web', 'not', 'eu-1.a', 'Web'];
/** Every set of those tags, as one server each. */
const FLEET = Array.from({ length: 16 }, (_, bits) => TAGS.filter((_tag, at) => bits & (1 << at)));

/** A selector with no more brackets than it needs, and the servers that it means by set arithmetic. */
const gap = fc.constantFrom('', ' ', '\t', '\r\n', '\u00a0');
const inBrackets = (part, binding) => (part.binding < binding ? `(${part.text})` : part.text);
const { written } = fc.letrec((tie) => {
  const joined = (symbols, binding, combine) =>
    fc
      .tuple(tie('written'), fc.constantFrom(...symbols), gap, tie('written'))
      .map(([a, symbol, space, b]) => ({
        text: inBrackets(a, binding) + space + symbol + space + inBrackets(b, binding),
        binding,
        servers: combine(a.servers, b.servers),
      }));
  return {
    written: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(...TAGS).map((tag) => ({
        text: tag,
        binding: 3,
        servers: new Set(FLEET.filter((tags) => tags.includes(tag))),
      })),
      tie('written').map((part) => ({
        text: `!${inBrackets(part, 3)}`,
        binding: 3,
        servers: new Set(FLEET).difference(part.servers),
      })),
      joined(['&', '&&'], 2, (a, b) => a.intersection(b)),
      joined(['|', '||'], 1, (a, b) => a.union(b)),
    ),
  };
});

test('the matcher and the SQL both pick the servers that set arithmetic does', async () => {
  await fc.assert(
    fc.asyncProperty(written, gap, async ({ text, servers }, space) => {
      const selector = parseSelector(space + text + space);
      const expected = FLEET.filter((tags) => servers.has(tags));
      expect(FLEET.filter((tags) => matchesSelector(selector, tags))).toEqual(expected);

      const params = [JSON.stringify(FLEET.map((tags) => ({ tags })))];
      const where = selectorSql(selector, params);
      const rows = await app.db.query(
        `SELECT tags FROM json_to_recordset($1::json) AS server(tags text[]) WHERE ${where}`,
        params,
      );
      expect(rows.map((row) => row.tags)).toEqual(expected);
    }),
    { seed: 18, numRuns: 200 },
  );
});

test('every tag that a server can have is the selector for itself', async () => {
  await fc.assert(
    fc.property(fc.string({ size: 'xsmall' }), (text) => {
      const { data: tag } = nameSchema.safeParse(text);
      if (tag) expect(parseSelector(tag)).toEqual({ op: 'tag', tag });
    }),
    { seed: 18, numRuns: 2000 },
  );
});

test.each([
  [' ', 'is empty'],
  ['web db', 'has "db" at character 5, where & or | should come'],
  ['web and db', 'has "and" at character 5'],
  ['web,db', 'has "web,db" at character 1, where a tag should come'],
  ['web*', 'has "web*" at character 1'],
  ['web &', 'ends where a tag should come'],
  ['(web | db', 'ends where &, | or a closing bracket should come'],
  ['web)', 'has ")" at character 4'],
  ['web !canary', 'has "!" at character 5, where & or | should come'],
  ['('.repeat(1000), 'nests more than 50 deep'],
  ['a|'.repeat(2000), 'at most 2000 characters'],
])('a malformed selector is refused with its cause (%#)', (text, problem) => {
  expect(selectorProblem(text)).toContain(problem);
});
