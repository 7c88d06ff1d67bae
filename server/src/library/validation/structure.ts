import { z } from 'zod';
import { copyJson, isJsonObject, type Json, type JsonObject } from '../../platform/json.ts';
import { checkAgainst, valueAt } from '../../platform/parse.ts';
import {
  edgeSchema,
  headerFields,
  MAX_NODES,
  type NodeBody,
  nodeIdSchema,
  type WorkflowDocument,
  type WorkflowEdge,
} from '../document.ts';
import type { FieldPath, NodeShape } from '../node-shape.ts';
import { type Finding, listOf, MAX_PROBLEMS, type Report } from './problems.ts';

export type Shapes = ReadonlyMap<string, NodeShape>;

/** As much of a document as could be read, so that a fault in one part hides none in another. */
export interface Structure {
  value: unknown;
  findings: Finding[];
  header: Partial<Omit<WorkflowDocument, 'nodes' | 'edges'>>;
  nodes: { index: number; id: string | undefined; body: NodeBody | undefined }[];
  edges: (WorkflowEdge & { index: number })[];
}

const topSchema = z.strictObject({
  ...headerFields,
  nodes: z.array(z.unknown()).min(1, 'A workflow needs at least one node.'),
  edges: z.array(z.unknown()).optional(),
});

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map of keys and values',
  record: 'a map of keys and values',
};

export function readStructure(value: unknown, shapes: Shapes): Structure {
  const structure: Structure = { value, findings: [], header: {}, nodes: [], edges: [] };
  const hasRoom = () => structure.findings.length < MAX_PROBLEMS;
  const report: Report = (path, message) => {
    if (hasRoom()) structure.findings.push({ path, message });
  };
  if (!isJsonObject(value)) {
    report([], 'A workflow is a map with `id`, `name`, `nodes` and `edges`.');
    return structure;
  }
  const top = withoutBlanks(value);
  const parsed = parseReporting(topSchema, top, [], report);
  const { $schema, nodes, edges, ...header } = parsed.data ?? {};
  structure.header = parsed.data ? header : { id: typeof top.id === 'string' ? top.id : undefined };

  if (Array.isArray(top.nodes) && top.nodes.length > MAX_NODES) {
    report(
      ['nodes'],
      `A workflow may have 2,000 nodes, and this has ${top.nodes.length}. Use a map or subgraphs.`,
    );
    return structure;
  }
  if (!Array.isArray(top.nodes)) return structure;
  structure.nodes = top.nodes.map((node, index) => ({
    index,
    ...readNode(node, ['nodes', index], shapes, report),
  }));
  structure.edges = (Array.isArray(top.edges) ? top.edges : []).flatMap((edge, index) => {
    if (!hasRoom()) return [];
    const { data } = parseReporting(
      edgeSchema,
      isJsonObject(edge) ? withoutBlanks(edge) : edge,
      ['edges', index],
      report,
    );
    return data ? [{ ...data, index }] : [];
  });
  return structure;
}

function readNode(value: unknown, at: FieldPath, shapes: Shapes, report: Report) {
  if (!isJsonObject(value)) {
    report(at, 'A node is a map with an `id` and a `kind`.');
    return { id: undefined, body: undefined };
  }
  const { id, ...fields } = withoutBlanks(value);
  parseReporting(nodeIdSchema, id, [...at, 'id'], report);
  const shape = typeof fields.kind === 'string' ? shapes.get(fields.kind) : undefined;
  if (!shape) report([...at, 'kind'], `${describeValue(fields.kind)} Use one of: ${listOf(shapes.keys())}.`);
  return {
    id: typeof id === 'string' ? id : undefined,
    body: shape && parseReporting(shape.schema, fields, at, report).data,
  };
}

/** Reports each fault. Then it tries again without the faulty fields, so that the sound ones are still checked. */
export function parseReporting<T>(
  schema: z.ZodType<T>,
  value: unknown,
  at: FieldPath,
  report: Report,
): { data?: T } {
  const result = checkAgainst(schema, value, { error: explainIssue });
  if (result.success) return result;
  const rest = copyJson(value as Json);
  for (const issue of result.error.issues) {
    for (const { path, message } of faultsOf(issue)) {
      report([...at, ...path], message);
      const owner = valueAt(rest, path.slice(0, -1));
      if (isJsonObject(owner)) delete owner[path.at(-1) ?? ''];
    }
  }
  return checkAgainst(schema, rest);
}

/** One for each field at fault. */
export function faultsOf(issue: z.core.$ZodIssue): { path: FieldPath; message: string }[] {
  const path = issue.path as FieldPath;
  if (issue.code !== 'unrecognized_keys') return [{ path, message: issue.message }];
  return issue.keys.map((key) => ({
    path: [...path, key],
    message: `Unknown key "${key}". ${issue.message}`.trim(),
  }));
}

/** Says what to write, in words that fit YAML. */
export const explainIssue: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'unrecognized_keys') {
    return issue.inst instanceof z.ZodObject
      ? `The keys here are: ${listOf(Object.keys(issue.inst.shape))}.`
      : '';
  }
  if (issue.input === undefined) return 'This is required.';
  if (issue.code === 'invalid_value')
    return `${describeValue(issue.input)} Use one of: ${issue.values.join(', ')}.`;
  if (issue.code === 'invalid_union' && Array.isArray(issue.options))
    return `Use one of: ${issue.options.join(', ')}.`;
  if (issue.code === 'too_small' && issue.minimum === 1 && issue.origin !== 'number')
    return 'This cannot be empty.';
  if (issue.code !== 'invalid_type') return undefined;
  const advice = quotingAdvice(issue.expected, issue.input);
  return `This must be ${TYPE_NAMES[issue.expected] ?? issue.expected}.${advice}`;
};

function quotingAdvice(expected: string, value: unknown): string {
  if (expected === 'string') return typeof value === 'object' ? '' : ' Put it in quotes.';
  return typeof value === 'string' && /^(\d+|true|false)$/.test(value)
    ? ' Write it with no quotes or leading zeros.'
    : '';
}

function describeValue(value: unknown): string {
  return value === undefined
    ? 'This is required.'
    : `${JSON.stringify(value).slice(0, 80)} is not allowed here.`;
}

/** A key with nothing after it, such as `edges:`, was left out. Only an input's default can really be nil. */
function withoutBlanks(object: JsonObject): JsonObject {
  const keepsNil = (key: string) => key === 'default' && object.kind === 'input';
  return Object.fromEntries(Object.entries(object).filter(([key, value]) => value !== null || keepsNil(key)));
}
