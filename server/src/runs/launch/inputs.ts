import type { WorkflowDocument, WorkflowNode } from '../../library/document.ts';
import { fitValue, type ServerFitter } from '../../library/input-values.ts';
import { excerpt } from '../../library/liquid/comparisons.ts';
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
export async function resolveInputs(
  document: WorkflowDocument,
  supplied: JsonObject,
  { references, fitServer }: { references: boolean; fitServer: ServerFitter<InputNode> },
): Promise<ResolvedInputs> {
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
    if (raw === undefined) {
      const code = type === 'password' ? 'password_required' : 'input_required';
      refuse(id, code, `The input "${id}" needs a value.`);
      continue;
    }
    let fit = fitValue(raw, input);
    if (type === 'server' && 'value' in fit) fit = await fitServer(asText(fit.value), input);
    if ('expected' in fit) {
      const found = type === 'password' ? '' : `, not ${excerpt(raw)}`;
      refuse(id, 'invalid_input', `The input "${id}" must be ${fit.expected}${found}.`);
    } else if (type === 'password' && !((isBlank || references) && secretReferenceIn(asText(fit.value)))) {
      resolved.typed[id] = asText(fit.value);
      resolved.values[id] = MASK;
    } else resolved.values[id] = fit.value;
  }
  return resolved;
}
