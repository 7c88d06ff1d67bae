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

/** In the order of the editor's palette, whose number keys people have learnt. */
export const nodeKinds: NodeKind[] = [
  inputNode,
  scriptNode,
  agentNode,
  toolNode,
  conditionalNode,
  mapNodeOver([scriptNode, agentNode, toolNode, subgraphNode, fileNode]),
  subgraphNode,
  interruptNode,
  fileNode,
];
