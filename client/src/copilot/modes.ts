import BookOpen from 'lucide-solid/icons/book-open';
import PencilLine from 'lucide-solid/icons/pencil-line';
import Zap from 'lucide-solid/icons/zap';
import type { Icon } from '../ui/types.ts';
import type { Mode } from './documents.ts';

export const MODES: Record<Mode, { label: string; icon: Icon; hint: string; suggestions: string[] }> = {
  RESEARCH: {
    label: 'Research',
    icon: BookOpen,
    hint: 'Reads workflows, runs and logs. Changes nothing.',
    suggestions: [
      'What has failed recently, and why?',
      'Which automations are active, and when do they run next?',
      'Explain what each of my workflows does.',
    ],
  },
  GENERATION: {
    label: 'Generation',
    icon: PencilLine,
    hint: 'Also drafts changes, which you apply or discard.',
    suggestions: [
      'Write a workflow that warns me when a disk is over 90% full.',
      'Write a rolling patch that drains each web server first.',
      'Check our TLS certificates every morning at 08:00.',
    ],
  },
  EXECUTION: {
    label: 'Execution',
    icon: Zap,
    hint: 'Also runs things on your servers: at most one run a message.',
    suggestions: [
      'Which workflows can I run?',
      'Preview the workflow that ran most recently.',
      'Find the last failed run and propose a fix.',
    ],
  },
};
