import { SHARED } from '../../agents/model/model-keys.ts';
import { beyondReachOf, EVERY_VAULT } from '../../access/reach.ts';
import { z } from 'zod';
import { runAgentTurn } from '../../agents/agent-turn.ts';
import { compileJsonSchema } from '../../agents/json-schema.ts';
import { nodeOptions } from '../../library/document.ts';
import { messageOf } from '../../platform/errors.ts';
import { asText } from '../../platform/json.ts';
import { anyJson } from '../../platform/parse.ts';
import { defineNodeKind, type NodeContext } from '../node-kind.ts';

export const agentNode = defineNodeKind({
  kind: 'agent',
  schema: z
    .strictObject({
      kind: z.literal('agent'),
      agent: z.string().default('default').meta({ description: "The agent's id.", picker: 'agent' }),
      prompt: z.string().meta({ description: 'What the agent is asked.', template: true, multiline: true }),
      outputSchema: z
        .record(z.string(), anyJson)
        .optional()
        .describe('A JSON Schema that the answer must match.'),
      ...nodeOptions,
    })
    .describe('Asks an agent, which may call its tools.'),
  survey(node, survey) {
    survey.uses(['agent'], 'agent', node.agent);
    survey.template(['prompt'], node.prompt);
    try {
      if (node.outputSchema) compileJsonSchema(node.outputSchema);
    } catch (error) {
      survey.problem(['outputSchema'], `This is not a usable JSON Schema: ${messageOf(error)}`);
    }
  },
  hasOutsideEffect: (node, { agents }) => agents.hasOutsideEffect(node.agent),
  async execute(node, context) {
    const { agents, earlierTurns } = context.services;
    const { occurrenceId, setting } = context.run;
    const turnId = occurrenceId ?? setting.repeatsOccurrenceId;
    const prompt = asText(context.render(node.prompt, 'people'));
    context.noteMasks();
    context.report({ inputs: { agent: node.agent, prompt } });
    const agent = await agents.equip(node.agent, await keyHolderOf(context), setting.skills);
    return runAgentTurn(
      agent,
      {
        prompt,
        earlierTurns: setting.growing && turnId ? await earlierTurns(turnId) : [],
        outputSchema: node.outputSchema,
        toolApproval: setting.toolApproval,
        onTokens: (tokens) => context.report({ tokens }),
      },
      context.toolContext(),
    );
  },
});

/**
 * A personal key can name a model that says whatever its holder likes. So it answers only in a run that reaches no
 * further than they do, and any other gets the default shared key.
 */
async function keyHolderOf({ run, services: { db, access } }: NodeContext): Promise<string> {
  const owner = await access.actorOf(run.ownerId);
  const beyond = owner ? await beyondReachOf(db, owner, run.plan.reach ?? [EVERY_VAULT]) : [];
  return beyond.length > 0 ? SHARED : run.ownerId;
}
