import type { WorkflowDocument, WorkflowNode } from '../library/document.ts';

const nodes: (WorkflowNode & Record<string, unknown>)[] = [
  { id: 'threshold', kind: 'input', type: 'number', label: 'Warn above (% of disk)', default: 90 },
  { id: 'stats', kind: 'tool', tool: 'host_stats' },
  {
    id: 'check',
    kind: 'conditional',
    branches: [
      {
        label: 'filled',
        when: 'nodes.stats.output.disk.usedPercent > inputs.threshold and nodes.was.output <= inputs.threshold',
      },
    ],
    default: 'fine',
  },
  {
    id: 'was',
    name: 'Disk use last time',
    kind: 'tool',
    tool: 'set',
    args: { value: '{{ previous.nodes.stats.output.disk.usedPercent | default: 0 }}' },
  },
  {
    id: 'warn',
    kind: 'tool',
    tool: 'notify',
    args: { title: '{{ nodes.stats.output.hostname }} is {{ nodes.stats.output.disk.usedPercent }}% full' },
  },
  {
    id: 'report',
    kind: 'tool',
    tool: 'set',
    args: {
      value:
        'Disk {{ nodes.stats.output.disk.usedPercent }}% full, ' +
        'memory {{ nodes.stats.output.memory.usedPercent }}% used, ' +
        'load {{ nodes.stats.output.load.oneMinute | round: 2 }}.',
    },
  },
];

/** It needs no model key and no server, so that a new install has something running. */
export const STARTER_WORKFLOW: WorkflowDocument = {
  id: 'host-health',
  name: 'Host health',
  description: 'Watches the machine that Watchbill runs on, and speaks once when its disk fills up.',
  nodes,
  edges: [
    { from: 'stats', to: 'check' },
    { from: 'was', to: 'check' },
    { from: 'check', to: 'warn', label: 'filled' },
    { from: 'check', to: 'report', label: 'fine' },
    { from: 'warn', to: 'report' },
  ],
};

export const STARTER_AUTOMATION = {
  id: 'host-health',
  workflowId: STARTER_WORKFLOW.id,
  prompt: 'How is this machine doing?',
  trigger: { interval: { every: '5m' } },
};
