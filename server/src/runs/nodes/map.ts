import { z } from 'zod';
import { nodeOptions } from '../../library/document.ts';
import { isTemplate } from '../../library/templates.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, type Json } from '../../platform/json.ts';
import { anyJson } from '../../platform/parse.ts';
import { defineNodeKind, type NodeContext } from '../node-kind.ts';
import { agentNode } from './agent.ts';
import { scriptNode } from './script.ts';
import { subgraphNode } from './subgraph.ts';
import { toolNode } from './tool.ts';

const MAX_ITEMS = 100_000;

const schema = z
  .strictObject({
    kind: z.literal('map'),
    items: z
      .union([z.string(), z.array(anyJson)])
      .optional()
      .meta({ description: 'A list, or a template that gives one.', template: true }),
    tag: z
      .string()
      .optional()
      .meta({ description: "Map over the names of this tag's servers.", picker: 'tag' }),
    body: z
      .discriminatedUnion('kind', [agentNode.schema, toolNode.schema, scriptNode.schema, subgraphNode.schema])
      .describe('What runs for each item, with `item` and `index` in scope.'),
    concurrency: z.int().min(1).max(MAX_ITEMS).default(1).describe('How many items run at a time.'),
    maxFailures: z.int().min(0).default(0).describe('How many items may fail before no more start.'),
    ...nodeOptions,
  })
  .describe('Runs its body once for each item, and gives the results in item order.');

export type MapNode = z.infer<typeof schema>;

export const mapNode = defineNodeKind({
  kind: 'map',
  schema,
  survey(node, survey) {
    if ((node.items === undefined) === (node.tag === undefined)) {
      survey.problem(['items'], 'Give either `items` or `tag`.');
    }
    if (typeof node.items === 'string' && !isTemplate(node.items)) {
      survey.problem(['items'], 'Write a list, such as [a, b], or a template that gives one.');
    }
    for (const option of ['always', 'undoes'] as const) {
      if (node.body[option])
        survey.problem(['body', option], `Set \`${option}\` on the map, or inside a subgraph.`);
    }
    survey.template(['items'], node.items);
    survey.body(['body'], node.body);
  },
  async execute(node, context) {
    const items = await itemsOf(node, context);
    return context.fanOut({
      count: items.length,
      childAt(index) {
        const item = items[index] ?? null;
        // A server keeps its path, and so its result in a re-run, when others join or leave the tag.
        return { key: node.tag ? asText(item) : String(index), node: node.body, element: { item, index } };
      },
      concurrency: node.concurrency,
      maxFailures: node.maxFailures,
    });
  },
});

async function itemsOf({ tag, items }: MapNode, context: NodeContext): Promise<Json[]> {
  if (tag) return (await context.serversTagged(tag)).map((server) => server.displayName);
  const list = context.render(items ?? null, 'run');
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
  return list;
}
