import type { Tool } from '../../agents/tool.ts';
import { asText, type Json } from '../../platform/json.ts';
import { checkAgainst, valueAt } from '../../platform/parse.ts';
import { MAX_NESTING } from '../document.ts';
import { type Fit, fitValue } from '../input-values.ts';
import type { FieldPath, InputDeclaration } from '../node-shape.ts';
import { secretReferenceIn } from '../templates.ts';
import type { Catalog, Outline } from './catalog.ts';
import { type Call, templatesIn } from './facts.ts';
import { listOf, type Report } from './problems.ts';
import { explainIssue, faultsOf } from './structure.ts';

/** A value that a document gives to an input. */
export interface WrittenValue {
  value: Json;
  input: InputDeclaration;
  field: FieldPath;
}

const hasTemplate = (value: unknown) => !templatesIn(value).next().done;

/** Checks the arguments that are known already. The rest are checked when the node runs. */
export function checkToolCall(call: Call, tool: Tool, report: Report): void {
  for (const name of tool.secretArguments?.(call.values) ?? []) allowSecrets(call, name);
  for (const issue of checkAgainst(tool.parameters, call.values, { error: explainIssue }).error?.issues ??
    []) {
    for (const { path, message } of faultsOf(issue)) {
      if (issue.code !== 'unrecognized_keys' && hasTemplate(valueAt(call.values, path))) continue;
      report([...call.at, 'args', ...path], message);
    }
  }
}

/** Gives the values that are known already, for the caller to check. The rest are checked when the node runs. */
export function checkSubgraphInputs(call: Call, child: Outline, report: Report): WrittenValue[] {
  const written: WrittenValue[] = [];
  for (const [name, value] of Object.entries(call.values)) {
    const field = [...call.at, 'inputs', name];
    const input = child.inputs.get(name);
    if (!input)
      report(field, `"${call.name}" has no input "${name}". Its inputs are: ${listOf(child.inputs.keys())}.`);
    if (!input || input.type === 'password') allowSecrets(call, name);
    if (input && value !== null && !hasTemplate(value)) written.push({ value, input, field });
  }
  for (const [name, input] of child.inputs) {
    const given = call.values[name];
    if (input.default === undefined && (given === undefined || (given === null && input.type !== 'json'))) {
      report([...call.at, 'inputs'], `"${call.name}" needs a value for its input "${name}".`);
    }
  }
  return written;
}

/** Why this cannot be written in a document as the value of this input, if it cannot. */
export function objectionToValue(value: Json, input: InputDeclaration): string | undefined {
  if (input.type !== 'password') return objectionToFit(fitValue(value, input));
  if (secretReferenceIn(asText(value))) return undefined;
  return 'A password cannot be written in a workflow. Keep it in the vault and write {{ secrets.<name> }}.';
}

export function objectionToFit(fit: Fit): string | undefined {
  return 'expected' in fit ? `This must be ${fit.expected}.` : undefined;
}

/** Gives a function that says why the workflow cannot use a subgraph: it leads back, or nests too deep. */
export function nestingCheck(
  rootId: string | undefined,
  catalog: Catalog,
): (childId: string) => Promise<string | undefined> {
  /** The longest chain of subgraphs from each workflow, or else one that reaches the root. */
  const chains = new Map<string, string[]>();
  const loops = (chain: string[]) => chain.at(-1) === rootId;

  async function chainFrom(id: string): Promise<string[]> {
    const known = chains.get(id);
    if (known || id === rootId) return known ?? [id];
    // A cycle further down is reported on the workflows that are in it. This entry only ends the walk.
    chains.set(id, []);
    let longest: string[] = [];
    for (const childId of (await catalog.workflow(id))?.children ?? []) {
      const chain = await chainFrom(childId);
      if (!loops(longest) && (loops(chain) || chain.length > longest.length)) longest = chain;
    }
    chains.set(id, [id, ...longest]);
    return [id, ...longest];
  }

  return async (childId) => {
    const chain = await chainFrom(childId);
    const route = [rootId, ...chain].join(' → ');
    if (loops(chain)) return `The subgraphs form a cycle: ${route}.`;
    return chain.length > MAX_NESTING
      ? `Subgraphs may nest ${MAX_NESTING} deep, but here: ${route}.`
      : undefined;
  };
}

function allowSecrets(call: Call, name: string): void {
  for (const read of call.reads.get(name) ?? []) read.allowsSecrets = true;
}
