import type { Applied, Control } from '../../../automations/controls.ts';
import type { Receipt } from '../../../platform/commands.ts';
import { builder, objectArgument } from '../../builder.ts';
import { EXPECTED_ETAG } from '../etag.ts';
import { AutomationType } from './automation.ts';
import { AutomationInput, editOf } from './input.ts';
import { findOccurrence, OccurrenceType } from './occurrences.ts';

const duplicate = { description: 'True when this commandId had been applied before.' };

export const AutomationReceiptType = builder.objectRef<Receipt<Applied>>('AutomationReceipt').implement({
  description: 'The outcome of a command, with the automation as it is now.',
  fields: (t) => ({
    duplicate: t.exposeBoolean('duplicate', duplicate),
    automation: t.prismaField({
      type: AutomationType,
      resolve: (query, { result }, _args, { rows }) =>
        rows.automation.findUniqueOrThrow({ ...query, where: { id: result.id } }),
    }),
    occurrence: t.prismaField({
      type: OccurrenceType,
      nullable: true,
      description: 'The one that `runAutomationNow` started.',
      resolve: (query, { result }, _args, context) =>
        findOccurrence(query, result.occurrenceId ?? null, context),
    }),
  }),
});

const plainReceipt = (name: string, description: string) =>
  builder.objectRef<Receipt<unknown>>(name).implement({
    description,
    fields: (t) => ({ duplicate: t.exposeBoolean('duplicate', duplicate) }),
  });
const EventReceiptType = plainReceipt(
  'EventReceipt',
  'Says that an event has reached every automation that listens.',
);
const DeletionReceiptType = plainReceipt('AutomationDeletionReceipt', 'Says that an automation is gone.');

builder.mutationFields((t) => {
  const command = { type: AutomationReceiptType, authScopes: { may: 'author' } } as const;
  const ofRunners = { authScopes: { may: 'act' } } as const;
  const requiredId = () => t.arg.id({ required: true });
  const control = (name: Control, description: string) =>
    t.field({
      ...command,
      ...(name === 'stopCurrent' && ofRunners),
      description,
      args: { commandId: requiredId(), id: requiredId() },
      resolve: (_root, args, { services, actor }) => services.automations.control(actor, { ...args, name }),
    });

  return {
    createAutomation: t.field({
      ...command,
      description: 'Creates an active automation. An interval with no `startAt` fires at once.',
      args: { commandId: requiredId(), input: t.arg({ type: AutomationInput, required: true }) },
      resolve: (_root, { commandId, input }, { services, actor }) =>
        services.automations.create(actor, { commandId, ...editOf(input) }),
    }),
    reviseAutomation: t.field({
      ...command,
      description: 'Makes a new revision, used from the next occurrence.',
      args: {
        commandId: requiredId(),
        id: requiredId(),
        input: t.arg({ type: AutomationInput, required: true }),
        expectedEtag: t.arg.string(EXPECTED_ETAG),
        expectedRevision: t.arg.int({
          description: 'Refuses with `revision_conflict` unless it is current.',
        }),
      },
      resolve: (_root, { commandId, id, input, expectedEtag, expectedRevision }, { services, actor }) =>
        services.automations.revise(actor, {
          commandId,
          id,
          expectedEtag,
          expectedRevision: expectedRevision ?? undefined,
          ...editOf(input),
        }),
    }),
    pauseAutomation: control(
      'pause',
      'Stops its trigger. What is queued waits for a resume, and an occurrence in progress goes on.',
    ),
    resumeAutomation: control('resume', 'Goes on from the next tick, and never catches up.'),
    stopCurrentOccurrence: control(
      'stopCurrent',
      'Cancels the run in progress or its pending retry, quietly.',
    ),
    archiveAutomation: control(
      'archive',
      'Starts no more runs, and cancels its queue. A run in progress may finish, and history stays.',
    ),
    restoreAutomation: control('restore', 'Brings an archived automation back, paused.'),
    runAutomationNow: t.field({
      ...command,
      ...ofRunners,
      description:
        'Starts one occurrence at once, or refuses with `automation_busy`. The grid and the run limit are untouched.',
      args: {
        commandId: requiredId(),
        id: requiredId(),
        inputs: t.arg({
          type: 'JSON',
          description: "Laid over the automation's own. Passwords may be typed here.",
        }),
        input: t.arg.string({ description: 'Replaces the instruction.' }),
      },
      resolve: (_root, { commandId, id, inputs, input }, { services, actor }) =>
        services.automations.runNow(actor, {
          commandId,
          id,
          inputs: objectArgument('inputs', inputs),
          input: input ?? undefined,
        }),
    }),
    deleteAutomation: t.field({
      ...command,
      type: DeletionReceiptType,
      description: 'Deletes an archived automation with its occurrences, runs, notices and workspace.',
      args: { commandId: requiredId(), id: requiredId() },
      resolve: (_root, args, { services, actor }) => services.automations.delete(actor, args),
    }),
    emitEvent: t.field({
      ...command,
      ...ofRunners,
      type: EventReceiptType,
      description: 'Fires the automations that listen for this type, of those that you may run.',
      args: {
        commandId: requiredId(),
        type: t.arg.string({ required: true }),
        payload: t.arg({ type: 'JSON' }),
      },
      resolve: (_root, { commandId, type, payload = null }, { services, actor }) =>
        services.automations.emitEvent(actor, { commandId, type, payload }),
    }),
  };
});
