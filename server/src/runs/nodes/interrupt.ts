import { z } from 'zod';
import { countWhoMayAnswer, findApprovers, type WaitRules } from '../../access/answering.ts';
import { someOf } from '../../access/deeds.ts';
import { nodeOptions } from '../../library/document.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, type Json } from '../../platform/json.ts';
import { anyJson } from '../../platform/parse.ts';
import { defineNodeKind, type NodeContext } from '../node-kind.ts';
import { starterOf } from '../run-request.ts';

const MAX_APPROVERS = 100;

const schema = z
  .strictObject({
    kind: z.literal('interrupt'),
    message: z.string().meta({ description: 'What the person is asked.', template: true, multiline: true }),
    payload: anyJson.optional().meta({ description: 'Data shown with the message.', template: true }),
    strategy: z
      .enum(['replace', 'append'])
      .default('replace')
      .describe('Whether the answer replaces the message or follows it.'),
    approval: z.boolean().default(false).describe('Allow only Approve and Reject.'),
    approvers: z
      .union([z.string().trim().min(1), z.array(z.string().trim().min(1)).min(1).max(MAX_APPROVERS)])
      .optional()
      .meta({
        description: 'The groups and email addresses that alone may answer: a list, or text with commas.',
        template: true,
      }),
    notStarter: z.boolean().optional().describe('Whoever started the run may not answer.'),
    required: z
      .int()
      .min(1)
      .max(MAX_APPROVERS)
      .optional()
      .describe('How many people must approve. One rejection ends it.'),
    ...nodeOptions,
  })
  .describe('Parks its branch until a person answers.');

type InterruptNode = z.infer<typeof schema>;

export const interruptNode = defineNodeKind({
  kind: 'interrupt',
  schema,
  survey(node, survey) {
    survey.template(['message'], node.message);
    survey.template(['payload'], node.payload);
    survey.template(['approvers'], node.approvers);
    if ((node.required ?? 1) > 1 && !node.approval)
      survey.problem(['required'], 'Several people can only approve or reject, so set `approval: true`.');
  },
  async execute(node, context) {
    const { journal, masker } = context;
    const message = asText(context.render(node.message, 'people'));
    const payload = context.render(node.payload ?? null, 'people');
    context.report({ inputs: { message, payload } });
    const hasRules = node.approvers !== undefined || node.notStarter || (node.required ?? 1) > 1;
    const rules = hasRules ? await journal.step('rules', () => rulesOf(node, context)) : undefined;
    const request = { kind: 'INTERRUPT', message, payload, approval: node.approval, rules } as const;
    const outcome = await journal.wait('answer', request);
    context.report({
      answers: [...(outcome.earlier ?? []), outcome].map(({ answeredBy, decision, comment }) => ({
        name: answeredBy.name,
        email: answeredBy.email ?? '',
        decision: decision.toLowerCase(),
        comment: comment === undefined ? null : masker.text(comment),
      })),
    });

    const { decision, value, comment, answeredBy } = outcome;
    if (decision === 'REJECT') {
      const reason = value || comment;
      throw new AppError('rejected', `Rejected by ${answeredBy.name}${reason ? `: ${reason}` : '.'}`, {
        final: true,
      });
    }
    if (decision === 'SKIP') return '';
    // What one of several approvers adds, the others have not agreed to.
    const given = (node.required ?? 1) > 1 ? null : value;
    if (given !== null && node.strategy === 'replace') return given;
    const trueMessage = asText(context.render(node.message, 'run'));
    return given === null ? trueMessage : `${trueMessage}\n\n${given}`;
  },
});

/** Fails at once if too few people could answer, since nobody would ever be told of the wait. */
async function rulesOf(node: InterruptNode, context: NodeContext): Promise<WaitRules> {
  const { run, services } = context;
  const { approvers, notStarter = false, required = 1 } = node;
  const names = approvers === undefined ? [] : namesIn(context.render(approvers));
  const { unknown, ...named } = await findApprovers(services.db, names);
  const rules = { ...named, notStarter, barredId: notStarter ? starterOf(run, run.setting) : null, required };
  const strangers = unknown.length > 0 ? ` No group or person is called ${someOf(unknown)}.` : '';
  // Naming nobody who exists must not open the wait to everybody.
  const namesNobody = approvers !== undefined && unknown.length === names.length;
  const able = namesNobody ? 0 : await countWhoMayAnswer(services, { ...rules, run });
  if (able < required) {
    throw new AppError(
      'too_few_approvers',
      `It needs ${required === 1 ? 'one person' : `${required} people`} to answer, and ${able ? `only ${able}` : 'nobody'} ` +
        `can${rules.barredId ? ', not counting whoever started the run' : ''}.${strangers}`,
      { final: true },
    );
  }
  if (strangers) await context.log('stderr', `${strangers.trim()}\n`);
  return rules;
}

/** Text is split at commas. An entry of a list is one name, so a group with a comma in it can be named there. */
function namesIn(rendered: Json): string[] {
  const entries = Array.isArray(rendered) ? rendered.flat() : asText(rendered).split(',');
  const names = entries.map((entry) => asText(entry).trim()).filter(Boolean);
  if (names.length > MAX_APPROVERS)
    throw new AppError('invalid_input', '`approvers` gave more than 100 names. Name a group.', {
      final: true,
    });
  return names;
}
