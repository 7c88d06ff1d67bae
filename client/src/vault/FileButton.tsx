import FileUp from 'lucide-solid/icons/file-up';
import type { JSX } from 'solid-js';
import { chooseTextFile } from '../code/files.ts';
import { Button } from '../ui/Button.tsx';

/** The server's limit on a request. */
const MOST_MEGABYTES = 5;

/** Fills a text field from a file. */
export function FileButton(props: { onText: (text: string) => void; disabled?: boolean }): JSX.Element {
  function choose({ currentTarget }: MouseEvent & { currentTarget: HTMLElement }): void {
    const use = (text: string): void => {
      // To the dialog around it, this counts as typing.
      currentTarget.dispatchEvent(new Event('input', { bubbles: true }));
      props.onText(text);
    };
    chooseTextFile('', use, MOST_MEGABYTES);
  }

  return (
    <div>
      <Button size="sm" icon={FileUp} disabled={props.disabled} onClick={choose}>
        Choose a file
      </Button>
    </div>
  );
}
