import {
  type Context,
  evalToken,
  Filter,
  type FilteredValueToken,
  type Token,
  Tokenizer,
  toValueSync,
  TypeGuards,
  type Value,
} from 'liquidjs';
import { type Json, readNumber } from '../../platform/json.ts';
import { comparisons, isTruthy, patternOf } from './comparisons.ts';
import { liquid, type ScopeContext } from './engine.ts';
import { type Key, MissingField } from './fields.ts';

export type Evaluate = (context: Context) => unknown;
/** Told of each variable that an expression reads. A key that is computed at run time is null. */
export type OnRead = (path: (Key | null)[], test?: Test) => void;

/** A variable's comparison with a value that is written out. `!=` counts as `==`: both need the value to be possible. */
export interface Test {
  operator: '==' | 'contains' | 'matches';
  value: Json;
}

type CompileOperand = (token: Token, test?: Test) => Evaluate;
type FilteredValue = FilteredValueToken | Value;

const CLOSED_QUOTE = /^(["'])(?:(?!\1)[^\\]|\\.)*\1$/s;

/** `vars.prod/limit` is written as a secret would be, but is no Liquid path. Quoted text is matched so as to pass over it. */
const QUALIFIED_VARIABLE = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<![\w.-])vars\.([\w-]+\/[\w-]+)/gs;

export function parseValue(written: string): FilteredValueToken {
  const source = written.replaceAll(QUALIFIED_VARIABLE, (text, name?: string) =>
    name ? `vars["${name}"]` : text,
  );
  const tokenizer = new Tokenizer(source, liquid.options.operators, undefined, undefined, true);
  const value = tokenizer.readFilteredValue();
  if (!tokenizer.end()) throw new Error(`Unexpected "${tokenizer.remaining()}".`);
  return value;
}

/**
 * Liquid reads the tokens, but not the grammar: it accepts `1 >`, reads `and` and `or` from right to left, and
 * evaluates both sides of them, so that a guard could not protect the test after it.
 */
export function compileValue({ initial, filters }: FilteredValue, onRead: OnRead, lenient = false): Evaluate {
  const tokens = initial.postfix.toSorted((a, b) => a.begin - b.begin);
  const hasDefault = lenient || filters.some(({ name }) => name === 'default');
  const start = compileLogic(tokens, (token, test) => compileOperand(token, onRead, hasDefault, test));
  const steps = filters.map((token) => {
    const handler = liquid.filters[token.name];
    if (!handler) throw new Error(`There is no filter "${token.name}".`);
    for (const argument of token.args) {
      const value = Array.isArray(argument) ? argument[1] : argument;
      if (value) compileOperand(value, onRead);
    }
    return token instanceof Filter ? token : new Filter(token, handler, liquid);
  });
  if (steps.length === 0) return start;
  return (context) => steps.reduce((value, filter) => applyFilter(filter, value, context), start(context));
}

function applyFilter(filter: Filter, input: unknown, context: Context): unknown {
  const apply = (value: unknown) => toValueSync(filter.render(value, context)) as Json;
  const result = apply(input);
  (context as ScopeContext).watcher?.onFilter((input ?? null) as Json, result ?? null, apply);
  return result;
}

function compileLogic(tokens: Token[], operand: CompileOperand): Evaluate {
  const joiners = new Set<string>();
  const groups: Token[][] = [[]];
  for (const token of tokens) {
    const operator = operatorOf(token);
    if (operator === 'and' || operator === 'or') {
      joiners.add(operator);
      groups.push([]);
    } else groups.at(-1)?.push(token);
  }
  if (joiners.size > 1) throw new Error('Put brackets where `and` meets `or`, as in `a and (b or c)`.');
  const tests = groups.map((group) => compileTest(group, operand));
  if (tests.length === 1) return tests[0] as Evaluate;
  const method = joiners.has('and') ? 'every' : 'some';
  return (context) => tests[method]((test) => isTruthy(test(context)));
}

function compileTest(tokens: Token[], operand: CompileOperand): Evaluate {
  const [left, middle, right] = tokens;
  if (operatorOf(left) === 'not') {
    const test = compileTest(tokens.slice(1), operand);
    return (context) => !isTruthy(test(context));
  }
  if (!left || operatorOf(left) || operatorOf(tokens.at(-1)))
    throw new Error('An operator is missing a value.');
  if (!middle) return operand(left);
  const operator = operatorOf(middle) ?? '';
  const compare = comparisons[operator];
  if (!compare || !right || tokens.length > 3) {
    throw new Error(`Write one operator between two values: ${Object.keys(comparisons).join(', ')}.`);
  }
  if (operator === 'matches' && TypeGuards.isQuotedToken(right)) {
    // Liquid would read "\d" as "d". Here a backslash stays, and may also be doubled.
    Object.assign(right, { content: right.getText().slice(1, -1).replaceAll('\\\\', '\\') });
    patternOf(right.content);
  }
  const isEquality = operator === '==' || operator === '!=';
  const isSearch = operator === 'contains' || operator === 'matches';
  const readLeft = operand(
    left,
    isEquality || isSearch ? testOf(isSearch ? operator : '==', right) : undefined,
  );
  const readRight = operand(right, isEquality ? testOf('==', left) : undefined);
  return (context) => compare(readLeft(context), readRight(context));
}

/** Undefined unless the token is text, a number, `true` or `false`. */
export function testOf(operator: Test['operator'], token: Token): Test | undefined {
  if (TypeGuards.isNumberToken(token))
    return { operator, value: readNumber(token.getText()) ?? token.content };
  const { content } = token as { content?: unknown };
  return typeof content === 'string' || typeof content === 'boolean'
    ? { operator, value: content }
    : undefined;
}

/** With `lenient`, a missing field is nil. */
export function compileOperand(token: Token, onRead: OnRead, lenient = false, test?: Test): Evaluate {
  if (TypeGuards.isFilteredValueToken(token)) return compileValue(token, onRead, lenient);
  if (TypeGuards.isQuotedToken(token) && !CLOSED_QUOTE.test(token.getText())) {
    throw new Error('A quote is not closed.');
  }
  // Liquid has read it as a double, and evaluates the token itself when it is a filter's or a tag's argument.
  if (TypeGuards.isNumberToken(token)) Object.assign(token, { content: readNumber(token.getText()) });
  if (TypeGuards.isRangeToken(token)) {
    // A range to what is no number would be empty, and its loop would silently do nothing.
    for (const end of ['lhs', 'rhs'] as const) {
      token[end] = parseValue(`${token[end].getText()} | to_integer`);
      compileOperand(token[end], onRead);
    }
  }
  if (TypeGuards.isPropertyAccessToken(token)) {
    const path = token.props.map((key) => {
      compileOperand(key, onRead);
      return literalKeyOf(key);
    });
    if (token.variable) compileOperand(token.variable, onRead);
    else onRead(path, test);
  }
  return (context) => {
    try {
      return toValueSync(evalToken(token, context, lenient));
    } catch (error) {
      if (lenient && causeOf(error) instanceof MissingField) return null;
      throw error;
    }
  };
}

/** The keys of a value that is only a path, such as `nodes.a.output[0]`. */
export function plainPathOf({ initial, filters }: FilteredValue): Key[] | undefined {
  const [token, ...others] = initial.postfix;
  if (filters.length + others.length > 0 || !TypeGuards.isPropertyAccessToken(token) || token.variable)
    return;
  const path = token.props.map(literalKeyOf);
  return path.every((key) => key !== null) ? path : undefined;
}

/** Liquid wraps whatever is thrown beneath it, sometimes twice. */
export function causeOf(error: unknown): unknown {
  const inner = (error as { originalError?: unknown }).originalError;
  return inner ? causeOf(inner) : error;
}

function literalKeyOf(token: Token): Key | null {
  const { content } = token as { content?: unknown };
  return typeof content === 'string' || typeof content === 'number' ? content : null;
}

function operatorOf(token: Token | undefined): string | undefined {
  return TypeGuards.isOperatorToken(token) ? token.operator : undefined;
}
