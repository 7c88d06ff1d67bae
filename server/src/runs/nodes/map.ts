import { z } from 'zod';
import { type NodeBody, nodeOptions } from '../../library/document.ts';
import type { NodeShape } from '../../library/node-shape.ts';
import { isTemplate } from '../../library/templates.ts';
import { AppError } from '../../platform/errors.ts';
import type { Json } from '../../platform/json.ts';
import { anyJson } from '../../platform/parse.ts';
import { defineNodeKind, type FanOut, type NodeContext, type NodeKind } from '../node-kind.ts';
import { paceFields, paceOf, type PaceSettings, paceSettingsOf, surveyPace } from '../pace.ts';
import { type NodeTarget, surveyTarget, targetFields } from '../targets/fields.ts';

const MAX_ITEMS = 100_000;
const USUAL_CONCURRENCY = 1;
const GROUP = 'For each of';

type Elements = Pick<FanOut, 'count' | 'childAt'>;

export function mapNodeOver(bodyKinds: NodeShape[]): NodeKind {
  const bodies = bodyKinds.map(({ schema }) => schema) as unknown as [z.ZodObject];
  const schema = z
    .strictObject({
      kind: z.literal('map'),
      items: z
        .union([z.string(), z.array(anyJson)])
        .optional()
        .meta({
          description: 'A list, or a template that gives one.',
          template: true,
          choice: { group: GROUP, label: 'A list' },
        }),
      tag: z
        .string()
        .optional()
        .meta({
          description:
            'Map over the names of the servers that match a tag, or a selector such as `web & !canary`.',
          picker: 'tag',
          template: true,
          choice: { group: GROUP, label: 'Servers with a tag' },
        }),
      withinTag: targetFields.withinTag.meta({ ...targetFields.withinTag.meta(), onlyWith: ['tag'] }),
      body: (z.discriminatedUnion('kind', bodies) as unknown as z.ZodType<NodeBody>).describe(
        'What runs for each item, with `item` and `index` in scope, and with `tag` also `server`.',
      ),
      batches: paceFields.batches,
      concurrency: paceFields.concurrency.meta({
        description: 'How many items at a time: 1 by default, or with `batches` a whole batch.',
        template: true,
      }),
      maxFailures: paceFields.maxFailures,
      ...nodeOptions,
    })
    // Stored runs have these defaults written out, and a re-run compares its maps with theirs.
    .overwrite((node) => ({
      ...node,
      ...(node.batches === undefined && { concurrency: node.concurrency ?? USUAL_CONCURRENCY }),
      maxFailures: node.maxFailures ?? 0,
    }))
    .describe('Runs its body once for each item, and gives the results in item order.');

  return defineNodeKind({
    kind: 'map',
    schema,
    survey(node, survey) {
      const { items, tag, withinTag, body } = node;
      if ((items === undefined) === (tag === undefined))
        survey.problem(['items'], 'Give either `items` or `tag`.');
      if (typeof items === 'string' && !isTemplate(items)) {
        survey.problem(['items'], 'Write a list, such as [a, b], or a template that gives one.');
      }
      if (withinTag !== undefined && tag === undefined) {
        survey.problem(
          ['withinTag'],
          "`withinTag` applies only with `tag`. To confine the body's server, set it there.",
        );
      }
      for (const option of ['always', 'undoes'] as const) {
        if (body[option])
          survey.problem(['body', option], `Set \`${option}\` on the map, or inside a subgraph.`);
      }
      survey.template(['items'], items);
      surveyTarget(node, survey);
      surveyPace(node, survey);
      (tag === undefined ? survey : survey.withServer()).body(['body'], body);
    },
    children: (node) => ({
      body: node.body,
      pace: node,
      ...(node.tag === undefined ? { items: node.items } : { servers: node }),
    }),
    async execute(node, context) {
      const { items, body } = node;
      const elements =
        items === undefined ? await serversOf(node, body, context) : itemsOf(items, body, context);
      const settings = context.render(paceSettingsOf(node)) as PaceSettings;
      return context.fanOut({ ...elements, ...paceOf(settings, elements.count, USUAL_CONCURRENCY) });
    },
  });
}

/** A server keeps its path, and so its result in a re-run, when others join or leave the tag. */
async function serversOf(target: NodeTarget, node: NodeBody, context: NodeContext): Promise<Elements> {
  const children = (await context.serversOf(target)).map(({ displayName, view }, index) => ({
    key: displayName,
    node,
    element: { item: displayName, index },
    server: view,
  }));
  return { count: children.length, childAt: (index) => children[index] as (typeof children)[number] };
}

function itemsOf(items: Json, node: NodeBody, context: NodeContext): Elements {
  const list = context.render(items, 'run');
  if (!Array.isArray(list)) {
    const found = JSON.stringify(context.masker.value(list)).slice(0, 80);
    throw new AppError(
      'invalid_items',
      `\`items\` must give a list, but gave ${found}. A script can set \`parse\`.`,
    );
  }
  if (list.length > MAX_ITEMS) {
    throw new AppError(
      'too_many_items',
      `A map takes at most 100,000 items, and this one has ${list.length}.`,
    );
  }
  return {
    count: list.length,
    childAt: (index) => ({ key: String(index), node, element: { item: list[index] ?? null, index } }),
  };
}
