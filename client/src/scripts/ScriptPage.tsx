import type { JSX } from 'solid-js';
import { DraftPage } from '../editing/DraftPage.tsx';
import { BLANK_SCRIPT, SCRIPT } from './script.ts';
import { ScriptEditor } from './ScriptEditor.tsx';

export default function ScriptPage(): JSX.Element {
  return (
    <DraftPage subject={SCRIPT} blank={async () => BLANK_SCRIPT}>
      {(draft) => <ScriptEditor draft={draft} />}
    </DraftPage>
  );
}
