import type { StreamParser, StringStream } from '@codemirror/language';

function expressionToken(stream: StringStream): string | null {
  if (stream.match(/^("[^"]*"?|'[^']*'?)/)) return 'string';
  if (stream.match(/^-?\d+(\.\d+)?/)) return 'number';
  if (
    stream.match(/^(and|or|not|contains|matches|true|false|nil|in|(end)?(if|for|unless)|els(e|if))(?![\w-])/)
  )
    return 'keyword';
  if (stream.match(/^[\w.-]+/)) return 'propertyName';
  stream.next();
  return null;
}

export const liquidExpression: StreamParser<unknown> = { token: expressionToken };

/** Plain text, with `{{ … }}` and `{% … %}` picked out. */
export const liquidTemplate: StreamParser<{ inside: boolean }> = {
  startState: () => ({ inside: false }),
  token(stream, state) {
    if (stream.match(state.inside ? /^[}%]\}/ : /^\{[{%]/)) {
      state.inside = !state.inside;
      return 'keyword';
    }
    if (state.inside) return expressionToken(stream);
    stream.next();
    return null;
  },
};
