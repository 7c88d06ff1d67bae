// Finds tests that no run can ever pass, such as `nodes.a.status == "SUCCEEDED"`.
import { RunSource } from '../../platform/generated/prisma/enums.ts';
import type { Json } from '../../platform/json.ts';
import { coerceInput } from '../input-values.ts';
import { comparisons, numberIn } from '../liquid/comparisons.ts';
import type { Reference } from '../liquid/compile.ts';
import type { InputDeclaration } from '../node-shape.ts';

/** What a node's own fields say about its output. */
export type NodeLookup = (id: string) => { input?: InputDeclaration; branches?: string[] } | undefined;

/** All the values that a field can have, or else a rule that each of them meets. */
type Range = Json[] | { is: string; allows(value: Json): boolean };

/** A template sees only nodes that have settled. */
const STATUSES = ['succeeded', 'failed', 'skipped', 'cancelled'];
const TRIGGER_KINDS = Object.values(RunSource).map((source) => source.toLowerCase());
const NUMBERS: Range = { is: 'a number', allows: (value) => numberIn(value) !== undefined };
const ERROR_CODES: Range = {
  is: 'a lower-case code, such as "timeout"',
  allows: (value) => typeof value === 'string' && /^[a-z][a-z\d_]*$/.test(value),
};

/** Why this comparison can never hold, if it cannot. */
export function objectionToTest(
  { path, test }: Reference,
  nodeOf: NodeLookup = () => undefined,
): string | undefined {
  const range = test && rangeOf(path, nodeOf);
  if (!range) return undefined;
  const { operator, value } = test;
  const canHold = Array.isArray(range)
    ? range.some((candidate) => comparisons[operator]?.(candidate, value))
    : operator !== '==' || range.allows(value);
  if (canHold) return undefined;
  const never = operator === '==' ? 'is never' : `never ${operator}`;
  const can = Array.isArray(range)
    ? `one of: ${range.map((each) => JSON.stringify(each)).join(', ')}`
    : range.is;
  return `\`${path.join('.')}\` ${never} ${JSON.stringify(value)}. It is ${can}.`;
}

function rangeOf(path: Reference['path'], nodeOf: NodeLookup): Range | undefined {
  const isPrevious = path[0] === 'previous';
  const [root, name, ...rest] = isPrevious ? path.slice(1) : path;
  const field = rest.map(String).join('.');
  if (root === 'trigger') return name === 'kind' && !field ? TRIGGER_KINDS : undefined;
  if (root === 'index') return name === undefined ? NUMBERS : undefined;
  if (root === 'inputs') return field ? undefined : outputsOf(nodeOf(String(name)));
  if (root !== 'nodes') return undefined;
  if (field === 'status') return STATUSES;
  if (field === 'exitCode') return NUMBERS;
  if (field === 'error.code') return ERROR_CODES;
  // An earlier occurrence may have run another version of the node.
  return field === 'output' && !isPrevious ? outputsOf(nodeOf(String(name))) : undefined;
}

function outputsOf({ input, branches }: ReturnType<NodeLookup> = {}): Range | undefined {
  if (input?.type === 'boolean') return [true, false];
  if (input?.options) return input.options.map((option) => coerceInput(option, input.type) ?? null);
  return input?.type === 'number' ? NUMBERS : branches;
}
