import { asText, isJsonObject, type JsonObject } from '../platform/json.ts';
import type { NodeBody } from './document.ts';
import type { Library } from './library.ts';
import type { FieldPath } from './node-shape.ts';
import { secretReferenceIn } from './templates.ts';

/** One place that a password or secret is sent to. The editor, previews and proposals all show these. */
export interface SecretFlow {
  nodeId: string;
  /** Such as `secrets.db` or `inputs.token`. */
  reference: string;
  /** The secret that a password input holds by default. */
  defaultSecret: string | undefined;
  /** Such as `deploy: env.TOKEN`. */
  field: string;
  /** Such as "$TOKEN on servers tagged web". */
  destination: string;
}

export type NamedNode = NodeBody & { id: string };

export function secretFlowsIn(library: Pick<Library, 'readsOf'>, nodes: NamedNode[]): SecretFlow[] {
  const passwords = new Map(
    nodes
      .map((node) => ({ id: node.id, fields: fieldsOf(node) }))
      .filter(({ fields }) => fields.type === 'password')
      .map(({ id, fields }) => [id, secretReferenceIn(asText(fields.default)) ?? undefined]),
  );
  return nodes.flatMap((node) => {
    const { inputs, secrets } = library.readsOf(node);
    const flow = (reference: string, field: FieldPath, defaultSecret?: string): SecretFlow => ({
      nodeId: node.id,
      reference,
      defaultSecret,
      field: `${node.id}: ${field.join('.')}`,
      destination: inWords(fieldsOf(node), field),
    });
    return [
      ...inputs.flatMap(({ name, field }) =>
        name && passwords.has(name) ? flow(`inputs.${name}`, field, passwords.get(name)) : [],
      ),
      ...secrets.map(({ name, field }) => flow(`secrets.${name}`, field)),
    ];
  });
}

function inWords(node: JsonObject, [field, ...rest]: FieldPath): string {
  if (field === 'body') return inWords(fieldsOf(node.body), rest);
  const name = rest.join('.');
  if (field === 'inputs') return `the input ${name} of ${asText(node.workflow)}`;
  if (field === 'default') return `the input ${asText(node.id)}`;
  if (field === 'args') {
    const host = URL.parse(asText(fieldsOf(node.args).url))?.host;
    return `${name} of ${host ? `a request to ${host}` : asText(node.tool)}`;
  }
  const named = [node.server ?? node.servers ?? []].flat().map(asText).join(', ');
  const where = node.tag ? `servers tagged ${asText(node.tag)}` : named || 'its server';
  return `${field === 'env' ? `$${name}` : field} on ${where}`;
}

function fieldsOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}
