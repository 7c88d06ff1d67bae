import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  checkTriggerExpression,
  evaluateCondition,
  referencesIn,
  render,
} from '../../src/library/templates.ts';
import { AppError } from '../../src/platform/errors.ts';
import { freezeFor } from '../support/freeze.ts';

const node = (output) => ({ output, status: 'succeeded', error: null, exitCode: 0 });
const scopeWith = (inputs = {}, rest = {}) => ({
  inputs: { n: 95, text: 'abc', list: [1, { a: 2 }], object: { a: 1, b: [2] }, ...inputs },
  nodes: { usage: node('95'), 'with-dash': node({ size: 7 }), skipped: node(null) },
  trigger: { kind: 'manual', input: null, prompt: null, payload: null },
  previous: null,
  ...rest,
});
const scope = scopeWith();

describe('rendering', () => {
  test.each([
    ['{{ inputs.n }}', 95],
    ['{{ inputs.object }}', { a: 1, b: [2] }],
    ['{{ inputs.list | reverse }}', [{ a: 2 }, 1]],
    ['{{ inputs.n > 3 }}', true],
    [' {{ inputs.n }}', ' 95'],
    ['is {{ inputs.object }} {{ inputs.list }}', 'is {"a":1,"b":[2]} [1,{"a":2}]'],
    ['{% if true %}{{ inputs.object }}{% endif %}', '{"a":1,"b":[2]}'],
    ['{% capture x %}{{ inputs.list }}{% endcapture %}{{ x }}', '[1,{"a":2}]'],
    ['{{ "x" | append: inputs.object }}', 'x{"a":1,"b":[2]}'],
    ['{{ inputs.list | join: " " }}', '1 {"a":2}'],
    [
      '{{ inputs.list[1].a }} {{ inputs.list.size }} {{ inputs.list.first }} {{ inputs.list[-1] }}',
      '2 2 1 {"a":2}',
    ],
    ['{{ nodes.with-dash.output.size }}', 7],
    ['{{ nodes.skipped.output }}', null],
    ['{{ nodes.skipped.output.deep.field }}', null],
    ['[{{ nodes.usage.error.code }}]', '[]'],
    ['{{ previous.nodes.usage.output.x }}', null],
    ['{{ inputs.nope | default: 5 }}', 5],
    ['{{ inputs.nope.deeper | upcase | default: "d" }}', 'd'],
    ['{% for x in inputs.list %}{{ forloop.index }}:{{ x }};{% endfor %}', '1:1;2:{"a":2};'],
    ['{% for x in inputs.list %}{{ x.a | default: "-" }}{% endfor %}', '-2'],
    ['{% assign item = inputs.n | plus: 1 %}{{ item }}', '96'],
    ['{% if nodes.usage.output > "100" %}full{% else %}fine{% endif %}', 'fine'],
    ['{% case nodes.usage.output %}{% when 1, 95 %}yes{% else %}no{% endcase %}', 'yes'],
    ['{% raw %}{{ .State }}{% endraw %}', '{{ .State }}'],
    ['{{ 0 | date: "%Y-%m-%d %H" }}', '1970-01-01 00'],
  ])('%s', (template, expected) => expect(render(template, scope)).toEqual(expected));

  test.each([
    ['{{ inputs.nope }}', '`inputs.nope` does not exist'],
    ['{{ inputs.object.c | upcase }}', '`inputs.object.c` does not exist'],
    ['{{ trigger.payload.host }}', '`trigger.payload.host` does not exist'],
    ['{% if inputs.nope %}x{% endif %}', 'does not exist'],
    ['{{ inputs.constructor }}', 'does not exist'],
    ['{{ inputs.n | nope }}', 'no filter "nope"'],
    ['{{ inputs.n, 2 }}', 'Unexpected'],
    ['{% include "/etc/hostname" %}', 'tag "include" not found'],
    ['{% if 1 > %}x{% endif %}', 'missing a value'],
    ['{{ inputs.n', 'not closed'],
    ['{{ secrets.x }}', 'cannot be used here'],
    ['{% for i in (1..900000000) %}{% endfor %}', 'limit exceeded'],
    [
      '{% for i in (1..3000) %}{% for j in (1..3000) %}{% for k in inputs.list %}.{% endfor %}{% endfor %}{% endfor %}',
      'limit exceeded',
    ],
  ])('%s fails', (template, message) => {
    expect(() => render(template, scope)).toThrow(
      expect.objectContaining({ code: 'template_error', message: expect.stringContaining(message) }),
    );
  });

  test('time in which the process was frozen does not count against a template', () => {
    const inputs = {
      get slow() {
        freezeFor(600);
        return 'x';
      },
    };
    expect(render('{% for i in (1..4) %}{{ inputs.slow }}{% endfor %}', { ...scope, inputs })).toBe('xxxx');
  });

  test('a node that is new since the last occurrence is nil under previous', () => {
    const later = scopeWith({}, { previous: { output: 1, nodes: {} } });
    expect(render('{{ previous.nodes.usage.output }}', later)).toBeNull();
  });

  test("a getter's own error passes through, even under a default", () => {
    const error = new AppError('output_too_large', 'Too large.');
    const big = Object.defineProperty(node(null), 'output', {
      get() {
        throw error;
      },
    });
    for (const template of [
      '{{ nodes.big.output }}',
      '{% if true %}{{ nodes.big.output | default: 1 }}{% endif %}',
    ]) {
      expect(() => render(template, scopeWith({}, { nodes: { big } }))).toThrow(error);
    }
  });

  test('data and secrets are never expanded again', async () => {
    const fragments = ['{{', '}}', '{%', '%}', ' secrets.key ', ' inputs.token ', ' inputs.n ', '$&', 'x'];
    const tricky = fc.array(fc.constantFrom(...fragments)).map((parts) => parts.join(''));
    await fc.assert(
      fc.property(tricky, tricky, (data, secret) => {
        const fill = (group, name) => (group === 'secrets' || name === 'token' ? secret : undefined);
        const template =
          '{{ inputs.data }}|{{ secrets.prod/key }}|{% if true %}{{ inputs.data }}{% endif %}|{{ inputs.token }}';
        expect(render(template, scopeWith({ data }), fill)).toBe(`${data}|${secret}|${data}|${secret}`);
      }),
      { seed: 1 },
    );
  });

  test('no filter or tag can reach a password', () => {
    const fill = (_group, name) => (name === 'token' ? 'hunter2' : undefined);
    expect(render('{{ inputs | json }}', scope, fill)).not.toContain('hunter2');
    for (const template of [
      '{{ inputs.token | upcase }}',
      '{% capture x %}{{ inputs.token }}{% endcapture %}',
    ]) {
      expect(() => render(template, scope, fill)).toThrow('does not exist');
    }
  });

  test('the quick way of reading a path agrees with the way through Liquid', async () => {
    const keys = fc.array(fc.constantFrom('.a', '.size', '.first', '.last', '[0]', '[-1]', '["b"]'), {
      maxLength: 3,
    });
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, 1, 'ab'),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(fc.constantFrom('a', 'b', 'size'), tie('value')),
      ),
    }));
    const outcome = (template, data) => {
      try {
        return render(template, scopeWith({ data }));
      } catch (error) {
        return error.message;
      }
    };
    await fc.assert(
      fc.property(keys, value, (path, data) => {
        const template = `={{ inputs.data${path.join('')} }}`;
        expect(outcome(`{% if true %}${template}{% endif %}`, data)).toBe(outcome(template, data));
      }),
      { seed: 2, numRuns: 500 },
    );
  });
});

describe('conditions', () => {
  test.each([
    ['"95" == 95', true],
    ['"9" < "10"', true],
    ['" 95 " >= 95.0', true],
    ['nodes.usage.output > inputs.n', false],
    ['"12345678901234567890" == "12345678901234567891"', false],
    ['"0e12" == "0e34"', false],
    ['"" == 0', false],
    ['"a" < "b"', true],
    ['previous.output > 1', false],
    ['previous.output == nil', true],
    ['inputs.list != empty', true],
    ['inputs.list contains "1"', true],
    ['inputs.object contains "b"', true],
    ['inputs.text contains "bc"', true],
    ['nodes.usage.output matches "^\\d+$" and true', true],
    ['nodes.usage.output matches "^\\\\d+$"', true],
    ['not inputs.text matches "^b"', true],
    ['(false and false) or true', true],
    ['false and (false or true)', false],
    ['(inputs.text | size) == 3', true],
    ['(inputs.nope | default: 0) == 0', true],
    ['inputs.object contains "z" and inputs.object.z > 1', false],
    ['{{ inputs.n > 90 }}', true],
  ])('%s is %s', (condition, expected) => expect(evaluateCondition(condition, scope)).toBe(expected));

  test.each([
    '1 >',
    '> 1',
    '',
    'a b',
    'a = 1',
    '1 < 2 < 3',
    'a and b or c',
    'a && b',
    'a == "x',
    '(a',
    'a)',
    'a matches "("',
    '{{ a }} > 1',
  ])('%j is malformed', (condition) => expect(() => referencesIn('condition', condition)).toThrow(AppError));

  test('ordering a number against other text fails, and so does a misspelt name', () => {
    expect(() => evaluateCondition('inputs.text > 3', scope)).toThrow('Cannot order "abc" against 3');
    expect(() => evaluateCondition('inputs.txet == "abc"', scope)).toThrow('does not exist');
  });

  test('a pattern that would make a backtracking engine hang is matched', () => {
    const long = scopeWith({ text: `${'a'.repeat(20_000)}!` });
    expect(evaluateCondition('inputs.text matches "^(a+)+$"', long)).toBe(false);
  });

  test('numbers order the same as text, and values equal their copies', async () => {
    await fc.assert(
      fc.property(
        fc.integer(),
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        fc.jsonValue(),
        (a, b, value) => {
          const numbers = scopeWith({ a: String(a), b: String(b), value, copy: structuredClone(value) });
          expect(evaluateCondition('inputs.a < inputs.b', numbers)).toBe(a < b);
          expect(evaluateCondition('inputs.value == inputs.copy', numbers)).toBe(true);
        },
      ),
      { seed: 3 },
    );
  });

  test("an automation's filter may read only the trigger", () => {
    checkTriggerExpression('condition', 'trigger.payload.status == "firing"');
    expect(() => checkTriggerExpression('template', '{{ inputs.x }}')).toThrow('Only `trigger`');
  });
});
