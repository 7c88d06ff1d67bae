import type { InputDeclaration } from '../node-shape.ts';
import type { Read } from './facts.ts';
import { listOf } from './problems.ts';

/** What one node's templates may see. */
export interface Visible {
  inputs: ReadonlyMap<string, InputDeclaration | undefined>;
  hasNode(id: string): boolean;
  isAncestor(id: string): boolean;
}

const NODE_FIELDS = ['output', 'status', 'error', 'exitCode', 'answeredBy', 'answers'];
const RUN_FIELDS = ['id', 'url', 'startedBy'];
const TRIGGER_FIELDS = ['kind', 'input', 'prompt', 'event', 'headers', 'payload'];
const SERVER_FIELDS = ['name', 'host', 'tags', 'vars', 'facts'];
const SECRET_PLACES =
  "a script's `env` or `stdin`, a subgraph's password input, or the headers or body of an HTTP request to a literal host";

/** Why a template may not read this, if it may not. */
export function objectionTo(read: Read, visible: Visible): string | undefined {
  const [root, name, field] = read.path.map((key) => (key === null ? undefined : String(key)));
  switch (root) {
    case 'inputs':
      if (name === undefined) return undefined;
      if (!visible.inputs.has(name)) {
        return `There is no input "${name}". The inputs are: ${listOf(visible.inputs.keys())}.`;
      }
      return visible.inputs.get(name)?.type === 'password'
        ? misplacedSecret(read, `inputs.${name}`)
        : undefined;
    case 'secrets':
      return misplacedSecret(read, `secrets.${name ?? '<name>'}`);
    case 'vars':
      return name === undefined ? 'Name the variable to read, as in `vars.<name>`.' : undefined;
    case 'nodes':
      if (name === undefined) return 'Name the node to read, as in `nodes.<id>.output`.';
      if (!visible.hasNode(name)) return `There is no node "${name}".`;
      if (visible.inputs.get(name)?.type === 'password') return misplacedSecret(read, `inputs.${name}`);
      if (!visible.inputs.has(name) && !visible.isAncestor(name)) {
        return `"${name}" is neither an ancestor nor an input, so it may not have run yet. Add an edge from it.`;
      }
      return unknownField(`nodes.${name}`, field, NODE_FIELDS);
    case 'previous':
      if (name !== 'nodes' || field === undefined) return unknownField('previous', name, ['output', 'nodes']);
      if (!visible.hasNode(field)) return `There is no node "${field}".`;
      return unknownField(`previous.nodes.${field}`, read.path[3]?.toString(), NODE_FIELDS);
    case 'run':
      return unknownField('run', name, RUN_FIELDS);
    case 'trigger':
      return objectionToTriggerPath(read.path);
    case 'server':
      return read.hasServer
        ? unknownField('server', name, SERVER_FIELDS)
        : '`server` exists only in what a node does on its server, and in the body of a map over a tag.';
    case 'item':
    case 'index':
      return read.inBody ? undefined : `\`${root}\` exists only in the body of a map.`;
    default:
      return (
        `\`${root ?? '[…]'}\` is not in scope. Start with inputs, nodes, vars, trigger, run or previous` +
        `${read.inBody ? ', or use item or index' : ''}. Text needs quotes.`
      );
  }
}

export function objectionToTriggerPath([, field, header]: Read['path']): string | undefined {
  if (field === 'headers' && typeof header === 'string' && header !== header.toLowerCase())
    return `Header names are in lower case here. Write "${header.toLowerCase()}".`;
  return unknownField('trigger', field?.toString(), TRIGGER_FIELDS);
}

function misplacedSecret({ bare, allowsSecrets }: Read, name: string): string | undefined {
  if (!allowsSecrets) return `\`${name}\` is secret, so it can go only in ${SECRET_PLACES}.`;
  return bare
    ? undefined
    : `A secret takes no filter and cannot be inside a tag. Write exactly {{ ${name} }}.`;
}

function unknownField(owner: string, field: string | undefined, fields: string[]): string | undefined {
  if (field === undefined || fields.includes(field)) return undefined;
  return `\`${owner}\` has no \`${field}\`. It has: ${fields.join(', ')}.`;
}
