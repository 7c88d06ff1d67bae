import { yaml } from '@codemirror/lang-yaml';
import { StreamLanguage } from '@codemirror/language';
import { javascript } from '@codemirror/legacy-modes/mode/javascript';
import { powerShell } from '@codemirror/legacy-modes/mode/powershell';
import { python } from '@codemirror/legacy-modes/mode/python';
import { shell } from '@codemirror/legacy-modes/mode/shell';
import type { Extension } from '@codemirror/state';
import { liquidExpression, liquidTemplate } from './liquid-mode.ts';

const shellLanguage = StreamLanguage.define(shell);

const LANGUAGES = new Map<string, Extension>([
  ['yaml', yaml()],
  ['json', yaml()],
  ['sh', shellLanguage],
  ['bash', shellLanguage],
  ['python', StreamLanguage.define(python)],
  ['node', StreamLanguage.define(javascript)],
  ['pwsh', StreamLanguage.define(powerShell)],
  ['template', StreamLanguage.define(liquidTemplate)],
  ['condition', StreamLanguage.define(liquidExpression)],
]);

export function languageNamed(name: string | undefined): Extension {
  return LANGUAGES.get(name ?? '') ?? [];
}
