import { fieldsOf, textOf, type Fields } from '../../graph/data.ts';
import { ancestorsOf, diagramOf, targetOf } from '../../graph/diagram.ts';
import { nodesOf } from './edits.ts';

/** Something that a template or condition may name. */
export interface Suggestion {
  reference: string;
  detail: string;
}

export interface ScopeOptions {
  /** The field is in a map's body. */
  inBody: boolean;
  /** The vault's secrets, where the field may hold passwords and secrets. */
  secrets?: string[];
}

const TRIGGER: Suggestion[] = [
  { reference: 'trigger.input', detail: 'the text it was started with' },
  { reference: 'trigger.prompt', detail: 'the trigger and the instruction' },
  { reference: 'trigger.event', detail: "the event's type, or the webhook's event" },
  { reference: 'trigger.headers', detail: "the webhook's headers, by lower-case name" },
  { reference: 'trigger.payload', detail: "the event's or webhook's data" },
  { reference: 'trigger.kind', detail: 'what started the run' },
  { reference: 'previous.output', detail: 'the last successful occurrence' },
];

const SERVER: Suggestion[] = [
  { reference: 'server.name', detail: "the server's name" },
  { reference: 'server.host', detail: 'its address' },
  { reference: 'server.vars', detail: 'its variables, by name' },
  { reference: 'server.facts', detail: 'such as cpus or kernel' },
  { reference: 'server.tags', detail: 'a list' },
];

/** All that a field of this node may name, likeliest first. */
export function scopeOf(workflow: Fields, nodeId: string, { inBody, secrets }: ScopeOptions): Suggestion[] {
  const nodes = new Map(nodesOf(workflow).map((node) => [textOf(node.id), node]));
  const inputs = [...nodes].filter(
    ([, node]) => node.kind === 'input' && (secrets || node.type !== 'password'),
  );
  const ancestors = [...ancestorsOf(diagramOf(workflow), nodeId)].flatMap((id) => {
    const node = nodes.get(id);
    return node && node.kind !== 'input' ? [{ id, node }] : [];
  });
  const element = [
    { reference: 'item', detail: 'the current item' },
    { reference: 'index', detail: 'its place, from 0' },
  ];
  const own = nodes.get(nodeId) ?? {};
  const hasServer = inBody ? 'tag' in own || targetOf(fieldsOf(own.body)) : !('body' in own) && targetOf(own);
  return [
    ...(inBody ? element : []),
    ...(hasServer ? SERVER : []),
    ...ancestors.flatMap(({ id, node }) => outputsOf(id, node)),
    ...inputs.map(([id, node]) => ({ reference: `inputs.${id}`, detail: textOf(node.type) || 'text' })),
    ...(secrets ?? []).map((name) => ({ reference: `secrets.${name}`, detail: 'secret' })),
    ...TRIGGER,
    ...ancestors.flatMap(({ id, node }) => outcomesOf(id, node)),
  ];
}

function outputsOf(id: string, node: Fields): Suggestion[] {
  const fields = Object.keys(fieldsOf(fieldsOf(node.outputSchema).properties));
  return [
    { reference: `nodes.${id}.output`, detail: textOf(node.name) || textOf(node.kind) },
    ...fields.map((field) => ({ reference: `nodes.${id}.output.${field}`, detail: 'from its schema' })),
  ];
}

function outcomesOf(id: string, node: Fields): Suggestion[] {
  return [
    { reference: `nodes.${id}.status`, detail: 'succeeded, failed or skipped' },
    { reference: `nodes.${id}.error`, detail: 'code and message' },
    ...('run' in node || 'script' in node ? [{ reference: `nodes.${id}.exitCode`, detail: 'number' }] : []),
    { reference: `previous.nodes.${id}.output`, detail: 'last time' },
  ];
}
