import type { JSX } from 'solid-js';
import { Button } from '../ui/Button.tsx';
import { CodeBlock } from '../ui/Code.tsx';
import { Dialog } from '../ui/Dialog.tsx';

export interface Revealed {
  title: string;
  description: string;
  /** Names the text for screen readers. */
  label: string;
  text: string;
}

/** A new token or link, which the server keeps only as a hash. */
export function ShownOnce(props: Revealed & { onClose: () => void; children?: JSX.Element }): JSX.Element {
  return (
    <Dialog
      title={props.title}
      description={`${props.description} Copy it now: it is not shown again.`}
      onClose={props.onClose}
      footer={
        <Button variant="primary" onClick={() => props.onClose()}>
          Done
        </Button>
      }
    >
      <CodeBlock label={props.label} text={props.text} />
      {props.children}
    </Dialog>
  );
}
