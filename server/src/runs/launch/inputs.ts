import type { WorkflowDocument, WorkflowNode } from '../../library/document.ts';
import { coerceInput, expectedOf } from '../../library/input-values.ts';
import type { InputDeclaration } from '../../library/node-shape.ts';
import { secretReferenceIn } from '../../library/templates.ts';
import type { Failure } from '../../platform/errors.ts';
import { asText, type JsonObject } from '../../platform/json.ts';
import { MASK } from '../../vault/masker.ts';

export type InputNode = WorkflowNode & InputDeclaration;

export interface ResolvedInputs {
  /** Safe to store. A password is its secret reference, or `*****` when it is in `typed`. */
  values: JsonObject;
  typed: Record<string, string>;
  problems: (Failure & { inputId: string })[];
}

export function inputsOf(document: WorkflowDocument): InputNode[] {
  return document.nodes.filter((node): node is InputNode => node.kind === 'input');
}

/** With `references`, a supplied password may be `{{ secrets.<name> }}`. A default always is. */
export function resolveInputs(
  document: WorkflowDocument,
  supplied: JsonObject,
  { references }: { references: boolean },
): ResolvedInputs {
  const inputs = inputsOf(document);
  const resolved: ResolvedInputs = { values: {}, typed: {}, problems: [] };
  const refuse = (inputId: string, code: string, message: string) =>
    resolved.problems.push({ inputId, code, message });

  for (const name of Object.keys(supplied).filter((name) => !inputs.some(({ id }) => id === name))) {
    const known = inputs.map(({ id }) => id).join(', ') || 'none';
    refuse(name, 'unknown_input', `"${document.id}" has no input "${name}". Its inputs are: ${known}.`);
  }
  for (const input of inputs) {
    const { id, type } = input;
    const given = Object.hasOwn(supplied, id) ? supplied[id] : undefined;
    const isBlank =
      given === undefined || (given === null && type !== 'json') || (given === '' && type === 'password');
    const raw = isBlank ? input.default : given;
    const value = raw === undefined ? undefined : coerceInput(raw, type);
    if (raw === undefined) {
      refuse(
        id,
        type === 'password' ? 'password_required' : 'input_required',
        `The input "${id}" needs a value.`,
      );
    } else if (value === undefined) {
      const found = type === 'password' ? '' : `, not ${JSON.stringify(raw).slice(0, 80)}`;
      refuse(id, 'invalid_input', `The input "${id}" must be ${expectedOf(type)}${found}.`);
    } else if (type === 'password' && !((isBlank || references) && secretReferenceIn(asText(value)))) {
      resolved.typed[id] = asText(value);
      resolved.values[id] = MASK;
    } else resolved.values[id] = value;
  }
  return resolved;
}
