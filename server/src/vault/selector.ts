import { z } from 'zod';
import { AppError, messageOf } from '../platform/errors.ts';

// A selector picks servers by their tags: `web & !canary`, `(db | cache) & eu`. `!` binds tightest and `|` loosest.
// No tag can hold a space or an operator, so every tag is also the selector for itself. The web app imports this file.

export type Selector =
  | { op: 'tag'; tag: string }
  | { op: 'not'; of: Selector }
  | { op: 'and' | 'or'; of: Selector[] };

const MAX_LENGTH = 2000;
const MAX_DEPTH = 50;
const TAG = /^\w[\w.-]*$/;
const TOKEN = /&&?|\|\|?|[!()]|[^\s&|!()]+/g;
const SYMBOLS = { and: '&', or: '|' };
const ADVICE = 'Join tags with & (and), | (or), ! (not) and round brackets, as in "web & !canary".';

/** Throws `invalid_selector`, saying what is wrong and where. */
export function parseSelector(text: string): Selector {
  if (text.length > MAX_LENGTH) {
    throw new AppError('invalid_selector', `A selector has at most ${MAX_LENGTH} characters.`);
  }
  const tokens = [...text.matchAll(TOKEN)];
  let next = 0;

  function take(symbol: string): boolean {
    const found = tokens[next]?.[0].startsWith(symbol) ?? false;
    if (found) next++;
    return found;
  }

  function refuse(problem: string): never {
    throw new AppError('invalid_selector', `The selector ${JSON.stringify(text)} ${problem}. ${ADVICE}`);
  }

  function expected(what: string): never {
    const token = tokens[next];
    if (!token) refuse(next === 0 ? 'is empty' : `ends where ${what} should come`);
    refuse(`has ${JSON.stringify(token[0])} at character ${token.index + 1}, where ${what} should come`);
  }

  function joined(op: 'and' | 'or', part: () => Selector): Selector {
    const first = part();
    const of = [first];
    while (take(SYMBOLS[op])) of.push(part());
    return of.length === 1 ? first : { op, of };
  }

  const expression = (depth: number): Selector => joined('or', () => joined('and', () => operand(depth)));

  function operand(depth: number): Selector {
    if (depth > MAX_DEPTH) refuse(`nests more than ${MAX_DEPTH} deep`);
    if (take('!')) return { op: 'not', of: operand(depth + 1) };
    if (take('(')) {
      const inner = expression(depth + 1);
      return take(')') ? inner : expected('&, | or a closing bracket');
    }
    const tag = tokens[next]?.[0] ?? '';
    if (!TAG.test(tag)) expected('a tag');
    next++;
    return { op: 'tag', tag };
  }

  const selector = expression(0);
  return next === tokens.length ? selector : expected('& or |');
}

/** What is wrong with a selector, if anything. */
export function selectorProblem(text: string): string | undefined {
  try {
    parseSelector(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Text that is a valid selector. */
export const selectorSchema = z.string().superRefine((text, context) => {
  const message = selectorProblem(text);
  if (message) context.addIssue({ code: 'custom', message });
});

export function matchesSelector(selector: Selector, tags: readonly string[]): boolean {
  if (selector.op === 'tag') return tags.includes(selector.tag);
  if (selector.op === 'not') return !matchesSelector(selector.of, tags);
  const matches = (part: Selector) => matchesSelector(part, tags);
  return selector.op === 'and' ? selector.of.every(matches) : selector.of.some(matches);
}

/** A condition on a `text[]` column, in brackets. Its tags are appended to `params`, the query's parameters. */
export function selectorSql(selector: Selector, params: unknown[], column = 'tags'): string {
  if (selector.op === 'tag') return `(${column} @> ARRAY[$${params.push(selector.tag)}::text])`;
  if (selector.op === 'not') return `(NOT ${selectorSql(selector.of, params, column)})`;
  return `(${selector.of.map((part) => selectorSql(part, params, column)).join(` ${selector.op} `)})`;
}
