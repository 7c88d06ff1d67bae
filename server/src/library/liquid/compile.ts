import {
  CaseTag,
  type Context,
  type Emitter,
  IfTag,
  Parser,
  type Template,
  type Token,
  Tokenizer,
  type TopLevelToken,
  toValueSync,
  TypeGuards,
  UnlessTag,
  Value,
} from 'liquidjs';
import { isTruthy, textOf } from './comparisons.ts';
import { liquid, type ScopeContext } from './engine.ts';
import {
  compileOperand,
  compileValue,
  type Evaluate,
  type OnRead,
  parseValue,
  plainPathOf,
  type Test,
  testOf,
} from './expression.ts';
import type { Key } from './fields.ts';

/** A variable that a template or condition reads. */
export interface Reference {
  /** A key that is computed at run time is null. */
  path: (Key | null)[];
  /** It is a whole `{{ … }}` with no filter, outside every tag: the only place where a secret can go. */
  bare: boolean;
  test?: Test;
}

/** One top-level piece of a template. */
export type Part =
  | { type: 'text'; text: string }
  | { type: 'secret'; name: string }
  /** With a `path`, it can be read without Liquid. With an `input`, it may be a password. */
  | { type: 'value'; evaluate: Evaluate; path?: Key[]; input?: string }
  | { type: 'tag'; tag: Template };

export interface Compiled {
  parts: Part[];
  references: Reference[];
}

/** Matched before Liquid sees it, since `vault/name` is no Liquid path. */
export const SECRET_NAME = /secrets\.([\w./-]+)/;
const BARE_SECRET = new RegExp(`^${SECRET_NAME.source}$`);

/** A `{{ … }}` inside a tag. */
class Placeholder implements Template {
  readonly token: Token;
  evaluate: Evaluate | undefined;

  constructor(token: Token) {
    this.token = token;
  }

  render(context: Context, emitter: Emitter): void {
    const text = textOf(this.evaluate?.(context));
    (context as ScopeContext).watcher?.onValue(text);
    context.memoryLimit.use(text.length);
    emitter.write(text);
  }
}

class TagParser extends Parser {
  override parseToken(token: TopLevelToken, rest: TopLevelToken[]): ReturnType<Parser['parseToken']> {
    const template = TypeGuards.isOutputToken(token) ? new Placeholder(token) : super.parseToken(token, rest);
    return template as ReturnType<Parser['parseToken']>;
  }
}

export function compileTemplate(source: string): Compiled {
  const { options } = liquid;
  const tokens = new Tokenizer(source, options.operators, undefined, undefined, true).readTopLevelTokens(
    options,
  );
  // Liquid takes tokens with `shift`, which on a long list costs quadratic time.
  tokens.reverse().shift = () => tokens.pop();
  const hasTags = tokens.some(TypeGuards.isTagToken);
  const parts: Part[] = [];
  const references: Reference[] = [];
  const assigned = new Set<unknown>();
  const reader = (bare: boolean) =>
    exceptFor(assigned, (path, test) => references.push({ path, bare, test }));

  for (let token = tokens.shift(); token; token = tokens.shift()) {
    if (TypeGuards.isHTMLToken(token)) {
      parts.push({ type: 'text', text: token.getContent() });
    } else if (TypeGuards.isOutputToken(token)) {
      const name = BARE_SECRET.exec(token.content)?.[1];
      if (name) {
        parts.push({ type: 'secret', name });
        references.push({ path: ['secrets', name], bare: true });
        continue;
      }
      const value = parseValue(token.content);
      const path = plainPathOf(value);
      const input = path?.length === 2 && path[0] === 'inputs' ? String(path[1]) : undefined;
      const evaluate = compileValue(value, reader(input !== undefined));
      parts.push({ type: 'value', evaluate, input, path: hasTags ? undefined : path });
    } else {
      const tag = new TagParser(liquid).parseToken(token, tokens);
      compileInside(tag, reader(false), assigned);
      parts.push({ type: 'tag', tag });
    }
  }
  return { parts, references };
}

export function compileCondition(source: string): Compiled {
  const references: Reference[] = [];
  // People often wrap a condition as they would a template, and it can mean only one thing.
  const expression = /^\{\{((?:(?!\{\{).)*)\}\}$/s.exec(source.trim())?.[1] ?? source;
  if (/^\s*(\{\{|$)/.test(expression)) throw new Error('Write one expression, such as `inputs.count > 3`.');
  const evaluate = compileValue(parseValue(expression), (path, test) =>
    references.push({ path, bare: false, test }),
  );
  return { parts: [{ type: 'value', evaluate }], references };
}

/** Puts every expression in a tag, at any depth, under the same grammar as those outside. */
function compileInside(template: Template, onRead: OnRead, assigned: Set<unknown>): void {
  if (template instanceof Placeholder && TypeGuards.isOutputToken(template.token)) {
    template.evaluate = compileValue(parseValue(template.token.content), onRead);
  }
  for (const argument of template.arguments?.() ?? []) {
    if (argument instanceof Value) {
      const evaluate = compileValue(argument, onRead);
      // These tags would otherwise judge the value by Liquid's rule, in which "false" and 0 are true.
      const isCondition = template instanceof IfTag || template instanceof UnlessTag;
      Object.assign(argument, {
        value: isCondition ? (context: Context) => isTruthy(evaluate(context)) : evaluate,
      });
    } else compileOperand(argument, onRead);
  }
  if (template instanceof CaseTag) {
    const subject = plainPathOf(template.value);
    for (const token of template.branches.flatMap(({ values }) => values))
      if (subject) onRead(subject, testOf('==', token));
  }
  for (const { content } of template.localScope?.() ?? []) assigned.add(content);
  const onInnerRead = exceptFor(new Set(template.blockScope?.()), onRead);
  const children = template.children ? toValueSync(template.children(false, true)) : [];
  for (const child of children) compileInside(child, onInnerRead, assigned);
}

/** A template's own variables are not references to its scope. */
function exceptFor(locals: Set<unknown>, onRead: OnRead): OnRead {
  return (path, test) => {
    if (!locals.has(path[0])) onRead(path, test);
  };
}
