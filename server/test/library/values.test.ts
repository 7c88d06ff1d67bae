import * as fc from 'fast-check';
import { Liquid } from 'liquidjs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { compileJsonSchema } from '../../src/agents/json-schema.ts';
import { coerceInput } from '../../src/library/input-values.ts';
import { checkTriggerExpression, evaluateCondition, render } from '../../src/library/templates.ts';
import { readSourceAside } from '../../src/library/validation/source-thread.ts';
import { asText, canonicalJson, parseJson } from '../../src/platform/json.ts';

const ID = '7301234567890123457';
const inputs = parseJson<object>(`{
  "id": ${ID}, "version": 1.10, "one": 1.0, "huge": 1e999999999, "none": null, "off": false,
  "lines": ["9", "100", "10"], "versions": ["1.10", "1.1", "1.10"], "mixed": ["b", "10", "A", "9"],
  "ids": [7301234567890123458, ${ID}, "${ID}"],
  "disks": [{"host": "a", "used": "95", "up": "false"}, {"host": "b", "used": 100, "up": "true"}, {"host": "c", "used": 9.0}]
}`);
const scopeWith = (more = {}) => ({ inputs: { ...inputs, ...more } });
const json = (template, more?) => JSON.stringify(render(template, scopeWith(more)));
const holds = (condition, more?) => evaluateCondition(condition, scopeWith(more));

const digits = (minLength) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'.split('')), minLength, maxLength: 30, size: 'max' });
const optional = (text) => fc.oneof(fc.constant(''), text);
const numberText = fc
  .tuple(
    fc.constantFrom('', '-'),
    fc.oneof(
      fc.constant('0'),
      digits(1).map((text) => String(BigInt(text))),
    ),
    optional(fc.tuple(fc.nat(8), digits(1)).map(([zeros, text]) => `.${'0'.repeat(zeros)}${text}`)),
    optional(fc.constantFrom('e5', 'E-7', 'e+21', 'e400')),
  )
  .map((parts) => parts.join(''));

describe('reading', () => {
  test('any JSON is written back as it was read', async () => {
    const { text } = fc.letrec((tie) => ({
      text: fc.oneof(
        { maxDepth: 3 },
        numberText,
        fc
          .oneof(
            fc.string({ unit: 'binary' }),
            numberText.map((number) => `:${number},`),
          )
          .map(JSON.stringify),
        fc.array(tie('text'), { maxLength: 3 }).map((items) => `[${items.join()}]`),
        fc
          .array(tie('text'), { maxLength: 3 })
          .map((items) => `{${items.map((item, at) => `"k${at}":${String(item)}`).join()}}`),
      ),
    }));
    await fc.assert(
      fc.property(text, (written) => {
        expect(JSON.stringify(parseJson(written))).toBe(written);
        expect(canonicalJson(parseJson(written))).toBe(written);
        expect(JSON.stringify(parseJson(`${JSON.stringify(parseJson(written), null, '\t')}\r\n`))).toBe(
          written,
        );
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test('a number keeps its text through YAML, an input of any type and a template', async () => {
    await fc.assert(
      fc.asyncProperty(numberText, async (written) => {
        const { value } = await readSourceAside(`inputs: { n: ${written} }`);
        for (const type of ['text', 'number', 'json']) {
          const n = coerceInput(value.inputs.n, type);
          expect(render('{{ inputs.n }} {{ inputs.n | append: "" }}', scopeWith({ n }))).toBe(
            `${written} ${written}`,
          );
        }
        expect(JSON.stringify(coerceInput(written, 'number'))).toBe(written);
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  test('a long document, which is parsed on a thread, keeps them too', async () => {
    const { value } = await readSourceAside(`# ${'.'.repeat(200_000)}\na: [${ID}, 1.10]`);
    expect(JSON.stringify(value)).toBe(`{"a":[${ID},1.10]}`);
  });

  test('spellings that JSON lacks stay text where text is wanted', async () => {
    const written = '{ a: +49, b: 0x1F, c: .50, d: 0755, e: .inf }';
    const { value } = await readSourceAside(`inputs: ${written}\nother: ${written}`);
    expect(value.inputs).toEqual({ a: '+49', b: '0x1F', c: '.50', d: '0755', e: '.inf' });
    expect(JSON.stringify(value.other)).toBe('{"a":49,"b":31,"c":0.50,"d":"0755","e":".inf"}');
  });
});

test('a JSON Schema takes long numbers, and tells them apart', () => {
  const problems = (schema, value) =>
    compileJsonSchema(parseJson(schema))(parseJson(value)).map(({ message }) => message);
  const NEXT = '7301234567890123458';
  expect(problems('{"type":"integer","minimum":1.0}', ID)).toEqual([]);
  expect(problems('{"type":"object"}', '1.10')).toEqual(['must be object']);
  expect(problems(`{"const":${ID}}`, ID)).toEqual([]);
  expect(problems(`{"const":${ID}}`, NEXT)).toEqual([`must be ${ID}`]);
  expect(problems(`{"items":{"enum":[1.1,${ID}]}}`, `[1.10,${ID},${NEXT}]`)).toHaveLength(1);
  expect(problems('{"uniqueItems":true}', `[{"a":${ID}},{"a":${NEXT}}]`)).toEqual([]);
  expect(problems('{"uniqueItems":true}', '[1,1.0]')).toHaveLength(1);
  expect(() => problems('{"type":"whole"}', '1')).toThrow('schema is invalid');
});

describe('conditions', () => {
  test.each([
    ['"1.10" == "1.1"', false],
    ['"007" == "7"', false],
    ['"007" == 7', true],
    ['inputs.version == 1.1', true],
    ['inputs.versions contains "1.100"', false],
    [`inputs.id == ${ID}`, true],
    [`inputs.id == "${ID}"`, true],
    ['inputs.id == 7301234567890123458', false],
    ['inputs.id < 7301234567890123458', true],
    ['inputs.ids contains 7301234567890123459', false],
    ['inputs.huge > inputs.id', true],
    ['"true" == true', true],
    ['"False" == false', true],
    ['"True" == "true"', false],
    ['0 == false', false],
    ['(inputs.versions | slice: 0) == (inputs.versions | slice: 1)', false],
  ])('%s is %s', (condition, expected) => expect(holds(condition)).toBe(expected));

  const verdicts = (value) => [
    holds('inputs.value', { value }),
    !holds('not inputs.value', { value }),
    holds('inputs.value and true', { value }),
    json('{% if false %}{% elsif inputs.value %}y{% endif %}', { value }) === '"y"',
    json('{% unless inputs.value %}n{% endunless %}', { value }) === '""',
    holds('inputs.list | has: "value"', { list: [{ value }] }),
  ];
  test.each([
    ['false'],
    ['False\r'],
    ['0'],
    ['0.0'],
    [''],
    [' '],
    [0],
    [parseJson('0.0')],
    [null],
    [[]],
    [{}],
  ])('%j is false everywhere', (value) => expect(verdicts(value)).not.toContain(true));
  test.each([['true'], ['no'], ['0e12'], [-1], [parseJson('1e-400')], [[0]], [{ a: null }]])(
    '%j is true everywhere',
    (value) => expect(verdicts(value)).not.toContain(false),
  );

  test("an automation's filter cannot wait for a kind or a field that there is not", () => {
    expect(() => checkTriggerExpression('condition', 'trigger.kind == "WEBHOOK"')).toThrow('"webhook"');
    expect(() => checkTriggerExpression('condition', 'trigger.body.a == 1')).toThrow('It has: kind');
  });
});

describe('filters', () => {
  test.each([
    ['{{ inputs.lines | sort | last }}', '"100"'],
    ['{{ inputs.lines | sort_natural | last }}', '"100"'],
    ['{{ inputs.mixed | sort_natural }}', '["9","10","A","b"]'],
    ['{{ inputs.ids | sort | uniq }}', `[${ID},7301234567890123458]`],
    ['{{ inputs.versions | uniq }}', '["1.10","1.1"]'],
    ['{{ inputs.disks | concat: inputs.disks | uniq | size }}', '3'],
    ['{{ inputs.disks | sort: "used" | map: "host" }}', '["c","a","b"]'],
    ['{{ inputs.disks | sort: "up" | map: "up" }}', '["false","true",null]'],
    ['{{ inputs.disks | where: "used", 95 | map: "host" }}', '["a"]'],
    ['{{ inputs.disks | where: "up" | map: "host" }}', '["b"]'],
    ['{{ inputs.disks | where: "up", nil | map: "host" }}', '["c"]'],
    ['{{ inputs.disks | reject: "up", true | map: "host" }}', '["a","c"]'],
    ['{{ (inputs.disks | find: "used", "9") | map: "host" }}', '["c"]'],
    ['{{ inputs.disks | find_index: "used", "100" }}', '1'],
    ['{{ inputs.ids | group_by | map: "items.size" }}', '[1,2]'],
    ['{{ inputs.disks | sum: "used" }}', '204'],
    ['{{ inputs.off | default: true }}', 'false'],
    ['{{ 0 | default: 1 }} {{ "" | default: 1 }} {{ inputs.none | default: 1.50 }}', '"0 1 1.50"'],
    ['{{ inputs.id | plus: 1 }}', '7301234567890123458'],
    ['{{ 0.1 | plus: " 0.2 " }}', '0.3'],
    [
      '{{ 1.005 | round: 2 }} {{ -2.5 | round }} {{ 1250 | round: -2 }} {{ -0.2 | ceil }}',
      '"1.01 -3 1300 0"',
    ],
    [
      '{{ 10 | divided_by: 3 }} {{ 1 | divided_by: 8 }} {{ -7 | divided_by: 2, true }}',
      '"3.333333333333333 0.125 -4"',
    ],
    ['{{ inputs.id | divided_by: 3 }}', '2433744855963374485.666667'],
    [
      '{{ -7 | modulo: 3 }} {{ "5" | at_least: 10 }} {{ inputs.id | at_most: 7301234567890123456 }}',
      '"2 10 7301234567890123456"',
    ],
    [
      '{{ "abcdef" | slice: "1", "2" }} {{ "abc" | slice: inputs.one }} {{ inputs.lines[inputs.one] }}',
      '"bc b 100"',
    ],
    [
      '{{ "v" | append: 1.10 }} {{ inputs.ids | join: "," | size }} {{ inputs.version | json }}',
      '"v1.10 59 1.10"',
    ],
    ['{% for n in (inputs.one.."3") %}{{ n }}{% endfor %}', '"123"'],
    ['{% case "1.10" %}{% when "1.1" %}old{% when "1.10" %}new{% endcase %}', '"new"'],
    [`{% case inputs.id %}{% when 7301234567890123458 %}no{% when ${ID} %}yes{% endcase %}`, '"yes"'],
    [`{{ '\uFEFF{"id":${ID}}' | parse_json }}`, `{"id":${ID}}`],
    [`{% assign data = '{"a":[1.10]}' | parse_json %}{{ data.a[0] }}`, '"1.10"'],
  ])('%s', (template, expected) => expect(json(template)).toBe(expected));

  const ARITHMETIC = [
    'plus: 0',
    'minus: 1',
    'times: 1',
    'divided_by: 1',
    'modulo: 2',
    'at_least: 1',
    'at_most: 1',
    'abs',
    'ceil',
    'floor',
    'round',
    'to_integer',
  ];
  test.each(ARITHMETIC)('%s fails on what is no number', (filter) => {
    for (const value of ['n/a', '', '95%', null, true, [1]]) {
      const refusal = expect.objectContaining({
        code: 'template_error',
        message: expect.stringContaining('not a number'),
      });
      expect(() => holds(`(inputs.value | ${filter}) > 90`, { value })).toThrow(refusal);
    }
  });

  test.each([
    ['{{ 1 | plus: "n/a" }}', 'Cannot calculate with "n/a"'],
    ['{{ inputs.mixed | sum }}', 'Cannot calculate with "b"'],
    ['{{ inputs.none | plus: 1 }}', '`| default: 0`'],
    ['{% for n in (1.."n/a") %}{% endfor %}', 'not a number'],
    ['{{ 1 | divided_by: 0.0 }}', 'by zero'],
    ['{{ inputs.huge | plus: 1 }}', 'more than 400 digits'],
    ['{{ inputs.mixed | sort }}', 'Cannot order'],
    ['{{ inputs.id.raw }}', 'does not exist'],
    ['{{ "{oops" | parse_json }}', 'not JSON'],
    ['{{ 0 | date: "%H", "Mars/Base" }}', 'not a time zone'],
  ])('%s fails', (template, message) => expect(() => json(template)).toThrow(message));

  test('arithmetic and sorting agree with BigInt', async () => {
    const big = fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n });
    await fc.assert(
      fc.property(big, big, fc.array(fc.bigInt({ min: 0n, max: 99n })), (a, b, steps) => {
        const near = steps.map((step) => a + step);
        const given = { a: parseJson(String(a)), b: String(b), near: near.map(String) };
        const text = (expression) => asText(render(`{{ inputs.${expression} }}`, scopeWith(given)));
        expect(text('a | plus: inputs.b')).toBe(String(a + b));
        expect(text('a | minus: inputs.b')).toBe(String(a - b));
        expect(text('a | times: inputs.b')).toBe(String(a * b));
        if (b !== 0n) {
          expect(text('a | times: inputs.b | divided_by: inputs.b')).toBe(String(a));
          expect(text('a | modulo: inputs.b')).toBe(String(((a % b) + b) % b));
        }
        expect(text('near | sum')).toBe(String(near.reduce((sum, each) => sum + each, 0n)));
        expect(text('near | uniq | sort | join')).toBe(
          [...new Set(near)].sort((x, y) => Number(x - y)).join(' '),
        );
      }),
      { seed: 3 },
    );
  });
});

describe('date', () => {
  afterEach(() => vi.unstubAllEnvs());

  test.each(['UTC', 'Europe/Berlin', 'America/Los_Angeles'])(
    'is the same in a process whose zone is %s',
    (zone) => {
      vi.stubEnv('TZ', zone);
      // Berlin's clocks skip this hour.
      for (const time of [
        '2027-03-28T02:30:00Z',
        '2027-03-28T02:30',
        '2027-03-28 02:30:00',
        'Mar 28 02:30:00 2027 GMT',
        'March 28, 2027 2:30 AM',
        '2027-03-28 04:30:00 +0200',
        'Sat, 27 Mar 2027 21:30:00 EST',
        1806201000,
        '1806201000',
      ]) {
        expect(json('{{ inputs.time | date: "%F %R %s" }}', { time })).toBe('"2027-03-28 02:30 1806201000"');
      }
      expect(json('{{ "2027-03-28" | date_to_xmlschema }}')).toBe('"2027-03-28T00:00:00+00:00"');
      expect(json('{{ 1806201000 | date: "%R %z", "Asia/Kolkata" }}')).toBe('"08:00 +0530"');
      expect(json('{{ "n/a" | date: "%F" }}')).toBe('"n/a"');
    },
  );

  test("writes what Liquid's own does in a UTC process", async () => {
    vi.stubEnv('TZ', 'UTC');
    const liquid = new Liquid({ timezoneOffset: 0, locale: 'en-US' });
    const letters = 'aAbBcCdDeFgGhHIjklLmMNpPqrRsSTuUVwWxXyYzZ%J'.split('');
    const formats = ['', '-', '^', '#', '_', '0', ':'].map((flags) =>
      letters.map((letter) => `%${flags}${letter}`).join('|'),
    );
    const filters = [
      ...formats.map((format) => `date: "${format}"`),
      `date: "${formats[0]}", "America/New_York"`,
      `date: "${formats[0]}", -330`,
      // Not %12x, which Liquid pads with zeros and strftime with spaces.
      'date: "%12a|%12d|%12e|%12F|%3N|%12N"',
      'date',
      'date_to_xmlschema',
      'date_to_rfc822',
      'date_to_string',
      'date_to_long_string: "ordinal"',
      'date_to_string: "ordinal", "US"',
    ];
    await fc.assert(
      fc.property(fc.integer({ min: 0, max: 4e12 }), (epochMs) => {
        const time = new Date(epochMs).toISOString();
        for (const template of filters.map((filter) => `{{ inputs.time | ${filter} }}`))
          expect(render(template, scopeWith({ time }))).toBe(
            liquid.parseAndRenderSync(template, scopeWith({ time })),
          );
      }),
      { seed: 4, numRuns: 40 },
    );
  });
});
