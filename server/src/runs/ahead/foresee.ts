import type { WorkflowDocument } from '../../library/document.ts';
import { referencesIn, render, type TemplateScope } from '../../library/templates.ts';
import { AppError } from '../../platform/errors.ts';
import { type Json, type JsonObject, mapLeaves } from '../../platform/json.ts';
import type { ServerSummary } from '../../vault/vault.ts';
import { inputsOf } from '../launch/inputs.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import type { RunTrigger } from '../run-request.ts';
import { serverView } from '../targets/find-servers.ts';

/** The part of a node's template scope that is settled before the node runs. */
export interface Known {
  inputs: JsonObject;
  vars: JsonObject | undefined;
  trigger?: RunTrigger;
  /** The record whose children are the nodes of its graph. */
  nodes?: NodeRecord;
  element?: { item: Json; index?: number; server?: ServerSummary };
}

export function knownInputs(
  document: WorkflowDocument,
  valueOf: (id: string, fallback?: Json) => Json | undefined,
): JsonObject {
  return Object.fromEntries(
    inputsOf(document).flatMap((input) => {
      const value = input.type === 'password' ? undefined : valueOf(input.id, input.default);
      return value === undefined ? [] : [[input.id, value]];
    }),
  );
}

/** What the templates in `value` will give, or undefined if they read anything that is not known yet. */
export function foresee(value: Json, { inputs, vars, trigger, nodes, element }: Known): Json | undefined {
  const server = element?.server && serverView(element.server);
  const scope = { inputs, vars, trigger, nodes: {}, previous: null, ...element, server } as TemplateScope;

  function isKnown(root: string, name: string): boolean {
    if (root === 'inputs') return Object.hasOwn(inputs, name);
    if (root !== 'nodes') return scope[root as keyof TemplateScope] != null;
    const { status, output, exitCode = null } = nodes?.children?.get(name)?.state ?? {};
    if (status !== 'SUCCEEDED' || output === undefined) return false;
    scope.nodes[name] = { output, status: 'succeeded', error: null, exitCode };
    return true;
  }

  let isAllKnown = true;
  try {
    mapLeaves(value, (leaf) => {
      const references = typeof leaf === 'string' ? referencesIn('template', leaf) : [];
      isAllKnown &&= references.every(({ path }) => isKnown(String(path[0]), String(path[1] ?? '')));
      return leaf;
    });
    return isAllKnown ? render(value, scope) : undefined;
  } catch (error) {
    if (error instanceof AppError) return undefined;
    throw error;
  }
}
