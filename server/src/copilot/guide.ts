// What a model is taught of workflows and automations. Fields come from the schemas that check them, so they cannot go
// stale. Only an outline is in every request, and the model fetches the rest by topic.
import { z } from 'zod';
import { jsonSchemaOf as schemaOfTool } from '../agents/executor.ts';
import { jsonSchemaOf } from '../library/json-schema.ts';
import type { CopilotDeps } from './deps.ts';
import { EXAMPLE_WORKFLOW, EXAMPLES } from './guide-examples.ts';
import { type CopilotTool, defineCopilotTool } from './tools/copilot-tool.ts';
import { automationArguments } from './tools/automation-tools.ts';
import { asText, type Json } from '../platform/json.ts';
import { namesInWords } from '../runs/words.ts';
import type { Actor } from '../access/actor.ts';
import { AppError } from '../platform/errors.ts';
import { nodeOptions } from '../library/document.ts';
import { clipped } from '../agents/clipped.ts';

interface Schema {
  type?: string;
  enum?: Json[];
  const?: Json;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  default?: Json;
  description?: string;
  template?: boolean;
}

/** What no schema says. */
const NOTES: Record<string, string> = {
  script:
    'Give `script` or `run`, and one of `server`, `servers` and `tag`. A selector joins tags with &, |, ! and brackets. A templated target needs `withinTag`. Shells stop at the first error. Its output is stdout; on several servers, an object keyed by server, with nil for a tolerated failure. By default no more servers start after one failure. A failure within `maxFailures` leaves the run a success, and tells nobody: to check every server and still fail, raise `concurrency` instead. Servers go in order of name, so for a chosen canary use two nodes.',
  file: 'Give `content` or `from`. Its output is { changed, diff, sha256, bytes }, keyed by server on several.',
  map: "`item` is the element, or with `tag` the server's name, and `index` counts from 0. The body is a script, file, agent, tool or subgraph node with no id. Its output is a list, in item order.",
  conditional:
    'A branch is { label, when }. Every edge from it has a `label`, and only those with the chosen label activate.',
  interrupt: 'A rejection or timeout fails the node.',
  templates: `Text fields are Liquid. A field that is exactly one {{ … }} keeps its type. \`when\` is a bare expression, with ==, !=, <, >, contains, matches, and, or, not; bracket mixed and/or, and a filter: (x | size) > 3.
In scope:
- inputs.<id>, vars.<name>, and run.id, .url, .startedBy.
- nodes.<id>.output of an ancestor. Also .status (succeeded, failed, skipped or cancelled), .error.code, .error.message and .exitCode.
- previous.output and previous.nodes.<id>.output: the automation's last successful occurrence, else nil.
- trigger.kind, .input, .prompt, .payload, .event and .headers.
- server.name, .host, .tags, .vars and .facts, in a node on a server or a map over a tag. item and index, in a map's body.
A missing field fails the node unless it has | default. Arithmetic fails on nil or text that is no number. parse_json reads JSON text. Nil, false, 0, blank text and empty lists are false.`,
  secrets: `A password input or a secret is written bare, as "{{ inputs.x }}" or "{{ secrets.x }}" with no filter, and only in a script's env or stdin, a file's content, a subgraph's password input, or the headers or body of an http_request with a literal host. A password's default can only be "{{ secrets.<name> }}". \`secret: true\` on a script or tool node masks its whole output. Never write ***** into a workflow.`,
  options:
    'A failed node fails the run. Only a `repeatable` node, or one that had no effect, is retried by its automation. A lock is shared by all runs, and on a tagged node is taken for each server if it reads `server`.',
  automations:
    'An automation tells people by itself when it fails for good, waits, is overdue, flaps or recovers. So build no failure alert: to be told of something bad, let the node fail. Use notify only for a finding of a run that succeeds. A webhook secret is set by a person, in the app. A webhook with expect_success_within and no workflow is a heartbeat monitor.',
};

const GENERAL_TOPICS = ['options', 'templates', 'secrets', 'tools', 'automations'];

function typeOf(field: Schema): string {
  if (field.enum) return field.enum.map(asText).join('|');
  if (field.anyOf)
    return [...new Set(field.anyOf.filter(({ type }) => type !== 'null').map(typeOf))].join(' or ');
  return field.items ? `[${typeOf(field.items)}]` : asText(field.const) || (field.type ?? 'any');
}

function fieldsOf(
  { properties = {}, required = [] }: Schema,
  isShown: (name: string) => boolean = () => true,
  indent = '',
): string {
  const lines = Object.entries(properties)
    .filter(([name]) => isShown(name))
    .map(([name, field]) => {
      const facts = [
        typeOf(field),
        required.includes(name) && 'required',
        field.template && 'template',
        field.default !== undefined && `default ${JSON.stringify(field.default)}`,
      ];
      const inner = fieldsOf(field.items ?? field, undefined, `${indent}  `);
      return `${indent}- ${name} (${facts.filter(Boolean).join(', ')})${field.description ? `: ${field.description}` : ''}${inner && `\n${inner}`}`;
    });
  return lines.join('\n');
}

const isOwnField = (name: string) => name !== 'kind' && !(name in nodeOptions);
const fenced = (document: string) =>
  `Example (web-1 and web stand for real names):\n\`\`\`yaml\n${document}\`\`\``;

/** The outline that every request has. */
export async function authoringGuide({ library, tools }: CopilotDeps, actor: Actor): Promise<string> {
  const kinds = library.nodeKinds().map(
    ({ kind, schema }) =>
      `- ${kind}: ${Object.keys((schema as Schema).properties ?? {})
        .filter(isOwnField)
        .join(' ')}`,
  );
  const names = namesInWords(
    (await tools.listFor(actor)).map(({ name }) => name),
    30,
  );
  return `# Workflow documents
One YAML document: id, name, optional description and folder, nodes, and edges {from, to, label after a conditional}. Nodes with no path between them run together. Each has an id and a kind:
${kinds.join('\n')}
Any may set: ${Object.keys(nodeOptions).join(' ')}.
Tools: ${names}.
Text fields are Liquid, in quotes. A script's source never is: pass values in env. An automation tells of its own failures, so build no failure alert.
Before you use anything that the example lacks, call read_guide for it.
${fenced(EXAMPLE_WORKFLOW)}`;
}

export async function topicOf({ library, tools }: CopilotDeps, actor: Actor, topic: string): Promise<string> {
  const kinds = library.nodeKinds();
  const node = kinds.find(({ kind }) => kind === topic);
  if (!node && !GENERAL_TOPICS.includes(topic))
    throw new AppError(
      'not_found',
      `There is no topic "${topic}". There are: ${[...kinds.map(({ kind }) => kind), ...GENERAL_TOPICS].join(', ')}.`,
    );
  const parts = [
    `# ${topic}`,
    node?.description,
    Object.hasOwn(NOTES, topic) && NOTES[topic],
    node && fieldsOf(node.schema as Schema, isOwnField),
  ];
  if (topic === 'options') parts.push(fieldsOf(jsonSchemaOf(z.object(nodeOptions)) as Schema));
  if (topic === 'automations') parts.push(fieldsOf(jsonSchemaOf(z.object(automationArguments)) as Schema));
  if (topic === 'tools' || topic === 'tool') {
    for (const tool of (await tools.listFor(actor)).slice(0, 100))
      parts.push(
        `## ${tool.name}\n${clipped(tool.description, 400)}\n${clipped(fieldsOf(schemaOfTool(tool) as Schema), 1500)}`,
      );
  }
  return [...parts, Object.hasOwn(EXAMPLES, topic) && fenced(EXAMPLES[topic] ?? '')]
    .filter(Boolean)
    .join('\n');
}

export const guideTool: CopilotTool = defineCopilotTool({
  name: 'read_guide',
  mode: 'RESEARCH',
  label: 'Read the guide',
  description: `Explains any kind of node (such as script, file, map or interrupt), or: ${GENERAL_TOPICS.join(', ')}.`,
  parameters: z.strictObject({ topics: z.array(z.string()).min(1).max(20) }),
  execute: async ({ topics }, context) => ({
    topics: await Promise.all(topics.map((topic) => topicOf(context, context.turn.actor, topic))),
  }),
});
