// Whether an automation's inputs fit a version of its workflow.

import type { WorkflowDocument } from '../library/document.ts';
import { serverFitter, type ServerFitter } from '../library/input-values.ts';
import { secretReferenceIn } from '../library/templates.ts';
import type { Store } from '../platform/database.ts';
import type { Failure } from '../platform/errors.ts';
import { asText } from '../platform/json.ts';
import { inputsOf, resolveInputs } from '../runs/launch/inputs.ts';
import { type Definition, parseDefinition } from './definition.ts';
import type { Actor } from '../access/actor.ts';
import { filedWith } from '../access/visible-rows.ts';

export interface BrokenAutomation {
  id: string;
  title: string;
  message: string;
}

/** Why these inputs could not be saved with this workflow. */
export async function inputProblems(
  fitServer: ServerFitter,
  { inputs, trigger }: Pick<Definition, 'inputs' | 'trigger'>,
  document: WorkflowDocument,
): Promise<Failure[]> {
  const { typed, problems } = await resolveInputs(document, inputs, {
    references: true,
    fitServer,
  });
  const passwords = Object.keys(typed).map((id) => ({
    code: 'password_not_allowed',
    message: `An automation cannot keep the password "${id}". Save it in the vault, and give {{ secrets.<name> }}.`,
  }));
  // Run now is the only way that a manual automation fires, and it can supply what is missing.
  const blocking = problems.filter(({ code }) => trigger.kind !== 'MANUAL' || !code.endsWith('_required'));
  return [...passwords, ...blocking];
}

/**
 * The active and paused automations that follow these workflows, and whose inputs do not fit these documents.
 * They are a warning and no refusal, because an automation cannot be given an input until its workflow has it.
 */
export async function automationsBrokenBy(
  store: Store,
  actor: Actor,
  documents: WorkflowDocument[],
): Promise<BrokenAutomation[]> {
  if (documents.length === 0) return [];
  const byId = new Map(documents.map((document) => [document.id, document]));
  const rows = await store.prisma.automation.findMany({
    where: {
      workflowId: { in: [...byId.keys()] },
      state: { in: ['ACTIVE', 'PAUSED'] },
      ...filedWith(actor, 'VIEW'),
    },
    select: { id: true, title: true, definition: true },
    orderBy: [{ title: 'asc' }, { id: 'asc' }],
  });
  const broken: BrokenAutomation[] = [];
  for (const { id, title, definition: stored } of rows) {
    const definition = parseDefinition(stored);
    const document = definition.workflowVersion === null && byId.get(definition.workflowId ?? '');
    if (!document) continue;
    const messages = [
      ...(await inputProblems(serverFitter(store, document.vaults), definition, document)).map(
        ({ message }) => message,
      ),
      ...unfilledSecrets(definition, document),
    ];
    if (messages.length > 0) broken.push({ id, title, message: messages.join(' ') });
  }
  return broken;
}

/** Such a run would start, with the reference itself in place of the secret. */
function unfilledSecrets({ inputs }: Definition, document: WorkflowDocument): string[] {
  return inputsOf(document)
    .filter(({ id, type }) => type !== 'password' && secretReferenceIn(asText(inputs[id])))
    .map(({ id }) => `The input "${id}" is not a password, so the secret that it names is not filled in.`);
}
