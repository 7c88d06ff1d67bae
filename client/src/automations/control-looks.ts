import Archive from 'lucide-solid/icons/archive';
import ArchiveUp from 'lucide-solid/icons/archive-arrow-up';
import Bell from 'lucide-solid/icons/bell';
import BellOff from 'lucide-solid/icons/bell-off';
import CirclePlay from 'lucide-solid/icons/circle-play';
import FolderOpen from 'lucide-solid/icons/folder-open';
import MessagesSquare from 'lucide-solid/icons/messages-square';
import Pause from 'lucide-solid/icons/pause';
import Pencil from 'lucide-solid/icons/pencil';
import Square from 'lucide-solid/icons/square';
import StepForward from 'lucide-solid/icons/step-forward';
import Trash from 'lucide-solid/icons/trash';
import type { Icon } from '../ui/types.ts';

/** Each control has one icon and one hint, everywhere. */
export const CONTROLS = {
  runNow: {
    label: 'Run now',
    icon: CirclePlay,
    hint: 'Run now: one run at once. The schedule does not move.',
  },
  pause: {
    label: 'Pause',
    icon: Pause,
    hint: 'Pause: nothing fires until you resume. What is already queued waits, and new calls and events are not taken.',
  },
  resume: {
    label: 'Resume',
    icon: StepForward,
    hint: 'Resume: go on from the next tick, without catching up.',
  },
  stop: {
    label: 'Stop current',
    icon: Square,
    hint: 'Stop current: cancel this run or its retry, and notify no one.',
  },
  mute: { label: 'Mute', icon: BellOff, hint: 'Mute: its channels hear nothing of it for a time.' },
  unmute: { label: 'Unmute', icon: Bell, hint: 'Unmute: its channels are told what is still wrong.' },
  edit: { label: 'Edit', icon: Pencil, hint: 'Edit: a new revision, used from the next occurrence.' },
  workspace: { label: 'Workspace', icon: FolderOpen, hint: 'Workspace: the files that its runs share.' },
  discuss: {
    label: 'Discuss',
    icon: MessagesSquare,
    hint: 'Discuss: a new thread with the history up to here.',
  },
  archive: { label: 'Archive', icon: Archive, hint: 'Archive: no more runs. History stays readable.' },
  restore: { label: 'Restore', icon: ArchiveUp, hint: 'Restore: bring it back, paused.' },
  delete: { label: 'Delete', icon: Trash, hint: 'Delete: remove it with its history and workspace.' },
} satisfies Record<string, { label: string; icon: Icon; hint: string }>;

export type ControlName = keyof typeof CONTROLS;
