import { isNode, isPair, isScalar, parseDocument, visit, type Document } from 'yaml';
import { isEqual, isFields, listOf, type Fields } from '../../graph/data.ts';
import { printDocument } from './yaml-print.ts';
import { splice } from './yaml-splice.ts';

/** A workflow's text, which is the one source of truth, and what it reads as. */
export interface Source {
  text: string;
  tree: Document.Parsed;
  /** Null while the text is not a well-formed mapping. */
  data: Fields | null;
  /** The node that the last edit changed, and the offset of its first line. */
  edited?: { index: number; start: number };
}

export function readSource(text: string): Source {
  const tree = parseDocument(text, { prettyErrors: false, merge: true });
  keepNumbersAsWritten(tree);
  try {
    const data: unknown = tree.errors.length === 0 && tree.toJS({ maxAliasCount: 10_000 });
    // An alias to its own parent would send every walk over the data round for ever; this throws on one.
    JSON.stringify(data);
    return { text, tree, data: isFields(data) ? data : null };
  } catch {
    return { text, tree, data: null };
  }
}

/** As the server reads them, `VERSION: 1.10` in `env` and `mode: 0755` are text, and a form must show them so. */
function keepNumbersAsWritten(tree: Document): void {
  visit(tree, {
    Scalar(_key, scalar, ancestors) {
      const { value, source = '' } = scalar;
      if (typeof value !== 'number' || String(value) === source) return;
      const owner = ancestors.at(-3);
      const inEnv = isPair(owner) && isScalar(owner.key) && owner.key.value === 'env';
      if (inEnv || /^(0\d|-?\d{16,}$)/.test(source)) scalar.value = source;
    },
  });
}

/**
 * The text that reads as `data` and differs least from the source: comments, quotes and spacing stay as they were
 * typed. Each candidate is read back, so an edit can cost formatting but never meaning.
 */
export function rewrite(source: Source, data: Fields): Source {
  if (isEqual(source.data, data)) return source;
  return rewriteOneNode(source, data) ?? rewriteWhole(source, data);
}

function rewriteWhole(source: Source, data: Fields): Source {
  for (const cautious of [false, true]) {
    const candidate = readSource(splice(source, data, cautious));
    // The caller's objects are kept, so that what it did not touch is still the same by identity.
    if (isEqual(candidate.data, data)) return { ...candidate, data };
  }
  return readSource(printDocument(data));
}

/**
 * Typing in a form changes one node, and reading a large document back at each key would lag. So that node's lines
 * are rewritten as a document of their own. Null for any other edit, or when the lines do not stand alone.
 */
function rewriteOneNode(source: Source, data: Fields): Source | null {
  const [before, after] = [listOf(source.data?.nodes), listOf(data.nodes)];
  const index = before.findIndex((node, at) => node !== after[at]);
  if (index === -1 || !isEqual({ ...source.data, nodes: before.with(index, after[index]) }, data))
    return null;

  const { text } = source;
  const start = source.edited?.index === index ? source.edited.start : firstLineOf(source, index);
  const [dash, indent] = /^( *)- /.exec(text.slice(start, start + 40)) ?? [];
  if (!dash || after.length !== before.length) return null;
  const nextEntry = new RegExp(`\\n(?= {0,${indent?.length}}[^\\s#])|$`, 'g');
  nextEntry.lastIndex = start;
  nextEntry.test(text);
  const end = nextEntry.lastIndex;

  const heading = 'nodes:\n';
  const alone = readSource(heading + text.slice(start, end));
  const mayHaveAnchor = /(^|[\s[{,])&[^\s&>]/.test(alone.text);
  if (mayHaveAnchor || !isEqual(alone.data, { nodes: [before[index]] })) return null;
  const lines = rewriteWhole(alone, { nodes: [after[index]] }).text.slice(heading.length);
  if (!lines.startsWith(dash)) return null;

  const rewritten = text.slice(0, start) + lines + text.slice(end);
  let tree: Source['tree'] | undefined;
  return {
    text: rewritten,
    data,
    edited: { index, start },
    get tree() {
      return (tree ??= readSource(rewritten).tree);
    },
  };
}

function firstLineOf({ text, tree }: Source, index: number): number {
  const node = tree.getIn(['nodes', index], true);
  return text.lastIndexOf('\n', isNode(node) ? (node.range?.[0] ?? 0) : 0) + 1;
}
