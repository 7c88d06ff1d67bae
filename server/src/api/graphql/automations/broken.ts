import { automationsBrokenBy, type BrokenAutomation } from '../../../automations/input-fit.ts';
import { automationsBrokenByRemoval } from '../../../automations/owner-leaving.ts';
import type { WorkflowDocument } from '../../../library/document.ts';
import { builder } from '../../builder.ts';
import type { Context } from '../../context.ts';
import { LibraryChangeType } from '../library/apply.ts';
import { ValidationType } from '../library/authoring.ts';
import { graphOf, WorkflowType } from '../library/workflows.ts';

export const BrokenAutomationType = builder.objectRef<BrokenAutomation>('BrokenAutomation').implement({
  description: 'An active or paused automation that a change would break.',
  fields: (t) => ({
    id: t.exposeID('id'),
    title: t.exposeString('title'),
    message: t.exposeString('message', { description: 'What does not fit.' }),
  }),
});

function brokenBy(
  document: WorkflowDocument | undefined,
  { services, actor }: Context,
): Promise<BrokenAutomation[]> {
  return automationsBrokenBy(services.db, actor, document ? [document] : []);
}

builder.prismaObjectField(WorkflowType, 'brokenAutomations', (t) =>
  t.field({
    type: [BrokenAutomationType],
    description: 'Those that this version does not fit. Ask for it when saving.',
    resolve: async (workflow, _args, context) => brokenBy(await graphOf(workflow, context), context),
  }),
);

builder.objectField(ValidationType, 'brokenAutomations', (t) =>
  t.field({
    type: [BrokenAutomationType],
    description: 'Those that this document would not fit. They do not stop it from being saved.',
    resolve: ({ document }, _args, context) => brokenBy(document, context),
  }),
);

builder.objectField(LibraryChangeType, 'brokenAutomations', (t) =>
  t.field({
    type: [BrokenAutomationType],
    description: 'Those that this file does not fit. They do not stop it from being saved.',
    resolve: ({ document }, _args, context) => brokenBy(document, context),
  }),
);

builder.queryField('automationsBrokenByRevoking', (t) =>
  t.field({
    type: [BrokenAutomationType],
    description: "Those that rely on this person's own model key. Ask for it before `revokePerson`.",
    authScopes: { may: 'administer' },
    args: { personId: t.arg.id({ required: true }) },
    resolve: (_root, { personId }, { services }) => automationsBrokenByRemoval(services.db, personId),
  }),
);
