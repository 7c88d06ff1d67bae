import type { WorkflowDocument } from '../../library/document.ts';
import type { Library } from '../../library/library.ts';
import { secretReferenceIn } from '../../library/templates.ts';
import type { Store } from '../../platform/database.ts';
import { asText } from '../../platform/json.ts';
import { usersOf } from '../../platform/usage.ts';

import { bodyOf } from '../../runs/plan-tree.ts';
import { type Change, savedDocuments, type SecretUse } from './changes.ts';
import { secretFlowsIn } from '../../library/secret-flows.ts';

/** Where passwords and secrets would go. Call it in a transaction that has saved the change. */
export async function secretUsesOf(library: Library, tx: Store, change: Change): Promise<SecretUse[]> {
  if (change.kind === 'automation') {
    return Object.entries(change.input.inputs ?? {}).flatMap(([id, value]) => {
      const secret = secretReferenceIn(asText(value));
      return secret ? [{ source: `secrets.${secret}`, destination: `inputs.${id}` }] : [];
    });
  }
  if (change.kind === 'workflow') {
    return (await savedDocuments(tx, [change.id])).flatMap((document) => usesIn(library, document));
  }
  // An edited script is handed whatever its workflows already give it.
  const workflowIds = (await usersOf(tx, change))
    .filter(({ kind }) => kind === 'workflow')
    .map(({ id }) => id);
  return (await savedDocuments(tx, workflowIds)).flatMap((document) => {
    const callers = document.nodes.filter(
      (node) => ((bodyOf(node) ?? node) as { script?: string }).script === change.id,
    );
    return usesIn(library, document, callers).map((use) => ({
      ...use,
      destination: `${document.id}/${use.destination}`,
    }));
  });
}

function usesIn(library: Library, document: WorkflowDocument, nodes = document.nodes): SecretUse[] {
  const wanted = new Set(nodes.map(({ id }) => id));
  return secretFlowsIn(library, document.nodes)
    .filter(({ nodeId }) => wanted.has(nodeId))
    .map(({ reference, defaultSecret, field }) => ({
      source: defaultSecret ? `${reference} (secrets.${defaultSecret})` : reference,
      destination: field,
    }));
}
