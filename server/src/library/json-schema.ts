import { z } from 'zod';
import type { JsonObject } from '../platform/json.ts';
import { edgeSchema, headerFields, MAX_NODES, nodeIdSchema } from './document.ts';
import type { NodeShape } from './node-shape.ts';

export interface NodeKindDescription {
  kind: string;
  description: string;
  /** The JSON Schema of a node of this kind, without its `id`. */
  schema: JsonObject;
}

export function describeKind({ kind, schema }: NodeShape): NodeKindDescription {
  return { kind, description: schema.description ?? '', schema: jsonSchemaOf(schema) };
}

/** The shape of a document. Rules that span nodes, or need the library, are the validator's alone. */
export function workflowJsonSchema(shapes: NodeShape[]): JsonObject {
  const nodes = shapes.map(({ schema }) =>
    z.strictObject({ id: nodeIdSchema, ...schema.shape }).describe(schema.description ?? ''),
  );
  return jsonSchemaOf(
    z
      .strictObject({
        ...headerFields,
        nodes: z.array(z.union(nodes)).min(1).max(MAX_NODES).describe('The steps.'),
        edges: z.array(edgeSchema).optional().describe('Which node follows which. They may form no cycle.'),
      })
      .meta({ title: 'Watchbill workflow' }),
  );
}

export function jsonSchemaOf(schema: z.ZodType): JsonObject {
  return JSON.parse(
    JSON.stringify(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })),
  ) as JsonObject;
}
