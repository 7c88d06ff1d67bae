import { AppError } from '../../platform/errors.ts';
import { isJsonObject, type JsonObject } from '../../platform/json.ts';
import type { ResourceKind } from '../../platform/usage.ts';
import type { NodeBody } from '../document.ts';
import type { Reference } from '../liquid/compile.ts';
import type { FieldPath, InputDeclaration, Survey } from '../node-shape.ts';
import { isTemplate, referencesIn } from '../templates.ts';
import type { Shapes } from './structure.ts';

export interface Read extends Reference {
  field: FieldPath;
  inBody: boolean;
  hasServer: boolean;
  /** Whether its field may hold secrets. For tools and subgraphs, that is settled once they are looked up. */
  allowsSecrets: boolean;
}

/** A call of a tool or a workflow. `at` is the node, or its body. */
export interface Call {
  at: FieldPath;
  name: string;
  values: JsonObject;
  /** What each of the values reads. */
  reads: Map<string, Read[]>;
}

/** All that a node's kind says about it. Fields are relative to the node. */
export interface Facts {
  reads: Read[];
  uses: { field: FieldPath; kind: ResourceKind; name: string }[];
  toolCalls: Call[];
  subgraphs: Call[];
  problems: { field: FieldPath; message: string }[];
  picksServers?: boolean;
  branches?: string[];
  input?: InputDeclaration;
}

export function factsOf(node: NodeBody, shapes: Shapes): Facts {
  const facts: Facts = { reads: [], uses: [], toolCalls: [], subgraphs: [], problems: [] };

  /** For the node, or with `at` for its body. */
  function surveyAt(at: FieldPath, hasServer: boolean): Survey {
    function readsIn(type: 'template' | 'condition', field: FieldPath, source: string): Read[] {
      const place = { field: [...at, ...field], inBody: at.length > 0, hasServer, allowsSecrets: false };
      try {
        const reads = referencesIn(type, source).map((reference) => ({ ...reference, ...place }));
        for (const read of reads) facts.reads.push(read);
        return reads;
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        facts.problems.push({ field: place.field, message: error.message });
        return [];
      }
    }

    function readsUnder(field: FieldPath, value: unknown): Read[] {
      return [...templatesIn(value, field)].flatMap(([path, source]) => readsIn('template', path, source));
    }

    function callOf(field: string, name: string, values: JsonObject): Call {
      const reads = Object.entries(values).map(
        ([key, value]) => [key, readsUnder([field, key], value)] as const,
      );
      return { at, name, values, reads: new Map(reads) };
    }

    return {
      template(field, value, { secrets = false } = {}) {
        for (const read of readsUnder(field, value)) read.allowsSecrets = secrets;
      },
      condition: (field, expression) => void readsIn('condition', field, expression),
      uses(field, kind, name) {
        if (name === undefined || (kind === 'server' && isTemplate(name))) return;
        facts.uses.push({ field: [...at, ...field], kind, name });
      },
      picksServers: () => void (facts.picksServers = true),
      branches: (labels) => void (facts.branches = labels),
      body: (field, inner) => surveyNode(inner, surveyAt([...at, ...field], hasServer)),
      withServer: () => surveyAt(at, true),
      input(declaration) {
        facts.input = declaration;
        if (declaration.withinTag !== undefined) facts.picksServers = true;
      },
      toolCall: (tool, args) => void facts.toolCalls.push(callOf('args', tool, args)),
      subgraph: (workflowId, inputs) => void facts.subgraphs.push(callOf('inputs', workflowId, inputs)),
      problem: (field, message) => void facts.problems.push({ field: [...at, ...field], message }),
    };
  }

  function surveyNode(each: NodeBody, survey: Survey): void {
    const shape = shapes.get(each.kind);
    shape?.survey(each, survey);
    if (!shape?.takesOwnLock) survey.template(['lock'], each.lock);
  }

  surveyNode(node, surveyAt([], false));
  return facts;
}

export function* templatesIn(value: unknown, path: FieldPath = []): Generator<[FieldPath, string]> {
  if (typeof value === 'string') {
    if (isTemplate(value)) yield [path, value];
  } else if (Array.isArray(value) || isJsonObject(value)) {
    const entries = Array.isArray(value) ? value.entries() : Object.entries(value);
    for (const [key, inner] of entries) yield* templatesIn(inner, [...path, key]);
  }
}
