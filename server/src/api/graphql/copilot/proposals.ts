import { openFailure } from '../../../copilot/launches/open-failure.ts';
import { type Change, changesOf, diffOf, type SecretUse } from '../../../copilot/proposals/changes.ts';
import type { Proposal } from '../../../platform/generated/prisma/client.ts';
import { ProposalStatus } from '../../../platform/generated/prisma/enums.ts';
import { builder } from '../../builder.ts';
import type { Context } from '../../context.ts';
import { BrokenAutomationType } from '../automations/broken.ts';
import { AutomationType } from '../automations/automation.ts';
import { RunType } from '../runs/runs.ts';
import { ownThread, ThreadReceiptType, ThreadType } from './threads.ts';

const ProposalStatusEnum = builder.enumType('ProposalStatus', {
  description: 'SUPERSEDED: a later proposal in the thread changes all the same things.',
  values: Object.values(ProposalStatus),
});

const SecretUseType = builder.objectRef<SecretUse>('SecretUse').implement({
  description: 'Where a password or secret goes.',
  fields: (t) => ({
    source: t.exposeString('source', { description: 'Such as `secrets.db-password`.' }),
    destination: t.exposeString('destination', { description: 'Such as `release: env.TOKEN`.' }),
  }),
});

const ProposedChangeType = builder.objectRef<Change>('ProposedChange').implement({
  description: 'One script, workflow or automation in a proposal.',
  fields: (t) => ({
    kind: t.exposeString('kind', { description: '`script`, `workflow` or `automation`.' }),
    id: t.exposeID('id'),
    isNew: t.boolean({ resolve: (change) => change.baseVersionId === null }),
    diff: t.string({ description: 'A unified diff.', resolve: (change) => diffOf([change]) }),
    secretUses: t.field({ type: [SecretUseType], resolve: (change) => change.secretUses ?? [] }),
  }),
});

async function fixedRunId({ status, fixesRunId }: Proposal, { services }: Context): Promise<string | null> {
  return status !== 'PENDING' || (await openFailure(services.db, fixesRunId)) ? fixesRunId : null;
}

export const ProposalType = builder.prismaObject('Proposal', {
  description: 'All that the copilot wrote in one turn. Nothing live changes until it is applied.',
  fields: (t) => ({
    id: t.exposeID('id'),
    status: t.expose('status', { type: ProposalStatusEnum }),
    diff: t.string({
      description: 'A unified diff of every change.',
      resolve: (proposal) => diffOf(changesOf(proposal)),
    }),
    changes: t.field({ type: [ProposedChangeType], resolve: changesOf }),
    fixesRunId: t.id({
      nullable: true,
      description: 'The id of `fixesRun`.',
      resolve: (proposal, _args, context) => fixedRunId(proposal, context),
    }),
    fixesRun: t.prismaField({
      type: RunType,
      nullable: true,
      description:
        'The failed run that `applyProposal(rerun: true)` would re-run. A pending proposal loses it once a later run has overtaken it.',
      async resolve(query, proposal, _args, context) {
        const id = await fixedRunId(proposal, context);
        return id === null ? null : context.rows.run.findUnique({ ...query, where: { id } });
      },
    }),
    affectedAutomations: t.prismaField({
      type: [AutomationType],
      description: 'The active and paused automations that would run the changed versions.',
      resolve: async (query, proposal, _args, { services, actor, rows }) =>
        rows.automation.findMany({
          ...query,
          where: { id: { in: await services.copilot.automationsAffectedBy(actor, changesOf(proposal)) } },
          orderBy: { title: 'asc' },
        }),
    }),
    brokenAutomations: t.field({
      type: [BrokenAutomationType],
      description: 'Those whose inputs its workflows would not fit. Empty once it is no longer pending.',
      resolve: (proposal, _args, { services, actor }) =>
        proposal.status === 'PENDING' ? services.copilot.automationsBrokenBy(actor, changesOf(proposal)) : [],
    }),
  }),
});

builder.mutationFields((t) => ({
  applyProposal: t.field({
    type: ThreadReceiptType,
    description:
      'Saves all of a proposal or none. It gets `proposal_stale` if an original changed meanwhile.',
    authScopes: { may: 'act' },
    args: {
      commandId: t.arg.id({ required: true }),
      proposalId: t.arg.id({ required: true }),
      start: t.arg.boolean({ description: 'Its new automations start at once, where they would be paused.' }),
      rerun: t.arg.boolean({
        description:
          'Then re-run `fixesRun` once, from its failed node. With none, it gets `nothing_to_rerun`.',
      }),
    },
    resolve: (_root, { commandId, proposalId, rerun, start }, { services, actor }) =>
      services.copilot.applyProposal(actor, commandId, proposalId, rerun ?? false, start || undefined),
  }),
  discardProposal: t.prismaField({
    type: ThreadType,
    description: 'Turns a proposal down.',
    authScopes: { may: 'enter' },
    args: { proposalId: t.arg.id({ required: true }) },
    resolve: async (query, _root, { proposalId }, context) =>
      ownThread(query, await context.services.copilot.discardProposal(context.actor, proposalId), context),
  }),
}));
