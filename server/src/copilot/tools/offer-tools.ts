import { z } from 'zod';
import type { Action } from '../offers/actions.ts';
import { makeOffer } from '../offers/offers.ts';
import { type CopilotTool, type CopilotToolContext, defineCopilotTool, toJson } from './copilot-tool.ts';
import { selection } from './server-tools.ts';
import { adHocRequest } from '../../runs/launch/ad-hoc.ts';
import type { Json } from '../../platform/json.ts';
import { plainText } from '../../platform/diff.ts';
import { qualifiedName } from '../../vault/names.ts';
import { AppError } from '../../platform/errors.ts';
import { selectServers } from '../../vault/selection.ts';

/** A person must be able to read all of it before they click. */
const MAX_SCRIPT_LENGTH = 20_000;

const offering = { mode: 'EXECUTION', closesGate: 'offered' } as const;
const reason = z.string().trim().min(1).max(500).describe('One sentence, for the card.');

async function offer(context: CopilotToolContext, action: Action, why: string): Promise<Json> {
  const { summary } = await makeOffer(context, action, why);
  const { link } = context.turn;
  const next = link
    ? 'Give the person the link.'
    : `End your turn.${'cancel' in action ? '' : ' If they click, you will hear how the run went.'}`;
  return toJson({ status: 'offered', summary, link, note: `Nothing has been done. ${next}` });
}

export const offerTools: CopilotTool[] = [
  defineCopilotTool({
    ...offering,
    name: 'offer_script',
    label: 'Offer a script',
    description:
      "Offers a one-off bash script, which runs only if the person clicks. It starts in the home of the server's account, stops at the first error, and has no secrets.",
    parameters: z.strictObject({
      run: z.string().max(MAX_SCRIPT_LENGTH),
      ...selection,
      sudo: z.boolean().optional(),
      reason,
    }),
    async execute({ reason: why, run, ...target }, context) {
      if (/\{\{-?\s*(secrets|inputs|vars)\b/.test(run))
        throw new AppError(
          'invalid_arguments',
          'A script is never a template, and an offer can name no secret. Propose a workflow for that.',
        );
      // Line ends are removed before a script runs, so they must not be in what is shown.
      const { adHoc } = adHocRequest(
        { ...target, run: plainText(run).toWellFormed() },
        { ownerId: context.turn.actor.id, source: 'COPILOT' },
      );
      // By name from here on, so that it runs on those that are shown whatever becomes of their tags.
      const found = await selectServers(context.db, context.turn.actor, target);
      return offer(
        context,
        { launch: { adHoc: { ...adHoc, tag: undefined, servers: found.map(qualifiedName) } } },
        why,
      );
    },
  }),
  defineCopilotTool({
    ...offering,
    name: 'offer_action',
    label: 'Offer an action',
    description:
      'Offers to cancel a run, re-run one from its failure, or run an automation now. Only a click does it.',
    parameters: z.strictObject({
      action: z.enum(['cancel', 'rerun', 'run_now']),
      id: z.string().describe("The run's or automation's."),
      reason,
    }),
    execute({ action, id, reason: why }, context) {
      const actions = {
        cancel: { cancel: id },
        rerun: { launch: { rerunOf: id, fromFailure: true } },
        run_now: { runNow: id },
      };
      return offer(context, actions[action], why);
    },
  }),
];
