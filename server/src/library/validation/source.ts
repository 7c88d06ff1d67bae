import {
  type ErrorCode,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  type YAMLMap,
} from 'yaml';
import { isJsonObject, type Json, type JsonObject } from '../../platform/json.ts';
import { MAX_DOCUMENT_BYTES } from '../document.ts';
import type { FieldPath } from '../node-shape.ts';
import { holdsText, scalarOf } from '../yaml-scalars.ts';
import { type SourceSpan, placesIn, type Position } from './places.ts';
import type { Finding } from './problems.ts';

/** A document's text, read as data. */
export interface Source {
  /** Undefined when the text could not be read at all. */
  value: Json | undefined;
  findings: Finding[];
  places: SourceSpan;
}

const START: SourceSpan = { line: 1, column: 1 };
const MAX_DEPTH = 64;
/** Aliases may make a document only a little larger than one could be written. */
const MAX_EXPANDED_SIZE = 2 * MAX_DOCUMENT_BYTES;
const UNQUOTED_TEMPLATE = 'Put quotes around text that starts with {{, or YAML reads it as a map.';

const STRAY_WORDS = 'This has no colon and no value. Inside { }, put quotes around text that holds a comma.';
/** After a syntax error the parser loses its way, and most of what it reports next is an echo. */
const MAX_SYNTAX_FAULTS = 20;
const TOO_DEEP = `The document nests more than ${MAX_DEPTH} levels deep.`;
const REWORDED: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: 'A file holds one document. Remove the `---` between documents.',
  RESOURCE_EXHAUSTION: TOO_DEEP,
};
/** The usual causes of a syntax error, by the look of its line. */
const HINTS: [RegExp, string][] = [
  [/^ *\t/, 'Indent with spaces.'],
  [/^\s*```/, 'Remove the ``` lines around the document.'],
  [/(^|\s)\/[/*]/, 'Comments start with #; neither YAML nor JSON has // or /* */.'],
  [/[:-]\s+\{[{%]/, UNQUOTED_TEMPLATE],
  [/[‘’“”\u00A0]/, 'The line has curly quotes or no-break spaces; type plain ones.'],
];

class Unreadable extends Error {}

export function readSource(text: string): Source {
  if (Buffer.byteLength(text) > MAX_DOCUMENT_BYTES) {
    return unreadable('A workflow may be at most 1 MB. Move long scripts to the library.');
  }
  if (text.includes('\0')) return unreadable('The text holds NUL bytes. Save the file as UTF-8.');
  const lines = new LineCounter();
  const clean = text.replace(/^\uFEFF/, '').replaceAll(/\r\n?/g, '\n');
  // The parser's own check for repeated keys takes quadratic time.
  const yaml = parseDocument(clean, {
    lineCounter: lines,
    uniqueKeys: false,
    prettyErrors: false,
    schema: 'core',
    resolveKnownTags: false,
  });
  const positionAt = (offset: number): Position => {
    const { line, col } = lines.linePos(offset);
    return { line, column: col };
  };
  const faults = [...yaml.errors, ...yaml.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  const findings: Finding[] = faults.slice(0, MAX_SYNTAX_FAULTS).map(({ code, message, pos: [offset] }) => {
    const position = positionAt(offset);
    const line = clean.slice(lines.lineStarts[position.line - 1], lines.lineStarts[position.line]);
    return { path: [], position, message: REWORDED[code] ?? `${message}. ${hintFor(line)}`.trim() };
  });
  if (yaml.errors.length > 0) return { value: undefined, findings, places: START };
  try {
    const value = toJson(yaml.contents, (node, path, message) =>
      findings.push({ path, message, position: positionAt(node.range?.[0] ?? 0) }),
    );
    return { value, findings, places: placesIn(yaml.contents, lines) };
  } catch (error) {
    if (error instanceof Unreadable) return unreadable(error.message);
    throw error;
  }
}

export function unreadable(message: string): Source {
  return { value: undefined, findings: [{ path: [], message }], places: START };
}

function hintFor(line: string): string {
  return HINTS.find(([pattern]) => pattern.test(line))?.[1] ?? '';
}

/** The parser's own conversion drops repeated keys, turns `1.10` into 1.1, and counts aliases rather than size. */
function toJson(root: unknown, report: (node: Node, path: FieldPath, message: string) => void): Json {
  const anchors = new Map<string, { value: Json; size: number }>();
  let size = 0;

  function convert(node: unknown, path: FieldPath, wantsText = false): Json {
    if (path.length > MAX_DEPTH) throw new Unreadable(TOO_DEEP);
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target)
        report(
          node,
          path,
          `No anchor &${node.source} is complete before this. Quote text that starts with *.`,
        );
      size += target?.size ?? 0;
      if (size > MAX_EXPANDED_SIZE)
        throw new Unreadable('With its aliases expanded, the workflow passes 1 MB.');
      return target?.value ?? null;
    }
    if (!isScalar(node) && !isMap(node) && !isSeq(node)) return null;
    const sizeBefore = size;
    size += isScalar(node) ? (node.source ?? '').length + 1 : 1;
    const value = isScalar(node)
      ? scalarOf(node, wantsText)
      : isMap(node)
        ? objectOf(node, path)
        : node.items.map((item, index) => convert(item, [...path, index]));
    if (node.anchor) anchors.set(node.anchor, { value, size: size - sizeBefore });
    return value;
  }

  function objectOf(map: YAMLMap, path: FieldPath): Json {
    const object: JsonObject = {};
    let merged: JsonObject = {};
    for (const { key, value } of map.items) {
      if (!isScalar(key)) {
        report(map, path, isMap(key) ? UNQUOTED_TEMPLATE : 'A key must be plain text.');
        return '';
      }
      const name = key.source ?? String(key.value);
      size += name.length;
      const field = [...path, name];
      const converted = convert(value, field, holdsText(path.at(-1), map, name));
      if (name === '<<' && key.type === 'PLAIN') {
        const sources = [converted].flat();
        if (sources.every(isJsonObject)) merged = Object.assign({}, ...sources.toReversed(), merged);
        else report(key, field, 'Only maps can be merged with <<.');
      } else if (value === null) report(key, field, STRAY_WORDS);
      else if (name === '__proto__') report(key, field, 'That key is reserved.');
      else if (Object.hasOwn(object, name)) report(key, field, `The key "${name}" is written twice.`);
      else object[name] = converted;
    }
    return { ...merged, ...object };
  }

  return convert(root, []);
}
