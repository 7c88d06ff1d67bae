import type { NodeKind } from '../node-kind.ts';
import { agentNode } from './agent.ts';
import { conditionalNode } from './conditional.ts';
import { inputNode } from './input.ts';
import { interruptNode } from './interrupt.ts';
import { mapNode } from './map.ts';
import { scriptNode } from './script.ts';
import { subgraphNode } from './subgraph.ts';
import { toolNode } from './tool.ts';

export const nodeKinds: NodeKind[] = [
  inputNode,
  scriptNode,
  agentNode,
  toolNode,
  conditionalNode,
  mapNode,
  subgraphNode,
  interruptNode,
];
