import FileText from 'lucide-solid/icons/file-text';
import Bot from 'lucide-solid/icons/bot';
import Box from 'lucide-solid/icons/box';
import Hand from 'lucide-solid/icons/hand';
import Repeat from 'lucide-solid/icons/repeat';
import Split from 'lucide-solid/icons/split';
import SquareTerminal from 'lucide-solid/icons/square-terminal';
import TextCursorInput from 'lucide-solid/icons/text-cursor-input';
import Workflow from 'lucide-solid/icons/workflow';
import Wrench from 'lucide-solid/icons/wrench';
import type { JSX } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { sentenceCase } from '../ui/format.ts';
import type { Icon } from '../ui/types.ts';
import './kinds.css';

export interface KindLook {
  label: string;
  icon: Icon;
  /** On the colour wheel; the theme supplies the lightness. */
  hue: number;
}

const LOOKS = new Map<string, KindLook>([
  ['input', { label: 'Input', icon: TextCursorInput, hue: 230 }],
  ['script', { label: 'Script', icon: SquareTerminal, hue: 165 }],
  ['file', { label: 'File', icon: FileText, hue: 130 }],
  ['agent', { label: 'Agent', icon: Bot, hue: 300 }],
  ['tool', { label: 'Tool', icon: Wrench, hue: 265 }],
  ['conditional', { label: 'Conditional', icon: Split, hue: 75 }],
  ['map', { label: 'Map', icon: Repeat, hue: 200 }],
  ['subgraph', { label: 'Subgraph', icon: Workflow, hue: 340 }],
  ['interrupt', { label: 'Interrupt', icon: Hand, hue: 45 }],
]);

/** A kind needs an entry above only for an icon of its own. */
export function lookOf(kind: string): KindLook {
  return LOOKS.get(kind) ?? { label: sentenceCase(kind) || 'No kind', icon: Box, hue: 25 };
}

/** A kind's icon on a tile of its colour. */
export function KindIcon(props: { kind: string; small?: boolean }): JSX.Element {
  return (
    <span
      class="kind-icon"
      classList={{ 'is-small': props.small }}
      style={{ '--hue': lookOf(props.kind).hue }}
    >
      <Dynamic component={lookOf(props.kind).icon} size={props.small ? 14 : 17} />
    </span>
  );
}
