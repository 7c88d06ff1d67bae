import { isPair, isScalar, parseDocument, visit, type Document } from 'yaml';
import { isEqual, isFields, type Fields } from '../../graph/data.ts';
import { printDocument } from './yaml-print.ts';
import { splice } from './yaml-splice.ts';

/** A workflow's text, which is the one source of truth, and what it reads as. */
export interface Source {
  text: string;
  tree: Document.Parsed;
  /** Null while the text is not a well-formed mapping. */
  data: Fields | null;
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
  for (const cautious of [false, true]) {
    const candidate = readSource(splice(source, data, cautious));
    // The caller's objects are kept, so that what it did not touch is still the same by identity.
    if (isEqual(candidate.data, data)) return { ...candidate, data };
  }
  return readSource(printDocument(data));
}
