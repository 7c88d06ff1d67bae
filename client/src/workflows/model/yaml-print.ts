import { Document, isCollection, isMap, isPair, isScalar, Scalar, type ScalarTag, visit } from 'yaml';
import { Numeral } from '../../../../server/src/platform/json.ts';

/** How new text is written, so that it matches what surrounds it. */
export interface PrintStyle {
  /** Inside `{ }` or `[ ]`, where everything goes on one line. */
  flow: boolean;
  json: boolean;
  /** Write no `|` blocks, which would swallow an indented comment below them. */
  cautious: boolean;
}

const BLOCK: PrintStyle = { flow: false, json: false, cautious: false };
const LONGEST_INLINE = 72;
/** Writes a number's own digits, with no tag before them. */
const NUMERAL: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof Numeral,
  resolve: (text) => new Numeral(text),
  stringify: ({ value }) => String(value),
};

export function printDocument(data: unknown): string {
  return `${print(data, BLOCK)}\n`;
}

/** `key: value`, with later lines indented as if the key were in column 0. */
export function printPair(key: string, value: unknown, style: PrintStyle): string {
  if (style.json) return `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  const text = print({ [key]: value }, style);
  return style.flow ? text.slice(1, -1).trim() : text;
}

/** A list item, with its dash in block style. */
export function printItem(value: unknown, style: PrintStyle): string {
  if (style.json) return JSON.stringify(value);
  const text = print([value], style);
  return style.flow ? text.slice(1, -1).trim() : text;
}

function print(value: unknown, { flow, cautious }: PrintStyle): string {
  const document = new Document(value, { aliasDuplicateObjects: false, customTags: [NUMERAL] });
  visit(document, {
    Scalar(_key, scalar) {
      if (typeof scalar.value !== 'string' || !scalar.value.includes('\n')) return;
      // A block that starts or ends with blank space depends on the lines around it.
      const fitsBlock = !flow && !cautious && !/^\s|\s\s$|[ \t]$/.test(scalar.value);
      scalar.type = fitsBlock ? Scalar.BLOCK_LITERAL : Scalar.QUOTE_DOUBLE;
    },
    Collection(_key, collection) {
      collection.flow = flow || (collection !== document.contents && readsWellInline(collection));
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).replace(/\n$/, '');
}

/** True of edges, positions and other short, flat values. A node stays a block, since it will grow. */
function readsWellInline(collection: unknown): boolean {
  if (!isCollection(collection) || (isMap(collection) && collection.has('kind'))) return false;
  const values = collection.items.map((item) => (isPair(item) ? item.value : item));
  return (
    values.every((value) => isScalar(value) && !String(value.value).includes('\n')) &&
    JSON.stringify(collection).length <= LONGEST_INLINE
  );
}
