import type { NodeKind } from '../node-kind.ts';
import { agentNode } from './agent.ts';
import { conditionalNode } from './conditional.ts';
import { inputNode } from './input.ts';
import { interruptNode } from './interrupt.ts';
import { mapNodeOver } from './map.ts';
import { scriptNode } from './script.ts';
import { subgraphNode } from './subgraph.ts';
import { toolNode } from './tool.ts';
import { fileNode } from './file.ts';

/** The kinds that do one piece of work. Any of them can be the body of a map. */
const actions = [scriptNode, fileNode, agentNode, toolNode];

export const nodeKinds: NodeKind[] = [
  inputNode,
  ...actions,
  conditionalNode,
  mapNodeOver([...actions, subgraphNode]),
  subgraphNode,
  interruptNode,
];
