const TEXT_OID = 25;
const HEADER_BYTES = 20;

/**
 * A `text[]` parameter in Postgres's binary format. pg would escape every element and Postgres would unescape it,
 * which for JSON and logs costs more than storing them.
 */
export function textArray(texts: string[]): Buffer {
  const size = texts.reduce((sum, text) => sum + 4 + Buffer.byteLength(text), HEADER_BYTES);
  const buffer = Buffer.allocUnsafe(size);
  // Dimensions, whether there are nulls, the element type, the length and the first index.
  [1, 0, TEXT_OID, texts.length, 1].forEach((field, index) => buffer.writeInt32BE(field, index * 4));
  let offset = HEADER_BYTES;
  for (const text of texts) {
    const length = buffer.write(text, offset + 4);
    offset = buffer.writeInt32BE(length, offset) + length;
  }
  return buffer;
}
