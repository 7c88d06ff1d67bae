import FileUp from 'lucide-solid/icons/file-up';
import type { JSX } from 'solid-js';
import { Button } from '../ui/Button.tsx';
import { toast } from '../ui/toast.ts';

/** The server's limit on a request. */
const MAX_BYTES = 5_000_000;

/** Fills a text field from a file. */
export function FileButton(props: { onText: (text: string) => void; disabled?: boolean }): JSX.Element {
  let picker: HTMLInputElement | undefined;

  async function read(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    input.value = '';
    if (!file) return;
    if (file.size > MAX_BYTES) toast.error(`${file.name} is larger than 5 MB.`);
    else props.onText(await file.text());
  }

  return (
    <div>
      <input
        ref={(input) => (picker = input)}
        type="file"
        hidden
        onChange={(event) => void read(event.currentTarget)}
      />
      <Button size="sm" icon={FileUp} disabled={props.disabled} onClick={() => picker?.click()}>
        Choose a file
      </Button>
    </div>
  );
}
