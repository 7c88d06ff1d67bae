import './Code.css';
import { createMemo, type JSX, Show } from 'solid-js';
import { CopyButton } from './CopyButton.tsx';
import { plural } from './format.ts';

/** Laying out more text than this stalls the page. Copying still takes all of it. */
const MOST_CHARACTERS_SHOWN = 50_000;
const JSON_TOKEN = /("(?:[^"\\]|\\.)*":?|-?\d[\d.eE+-]*|true|false|null)/;

interface CodeBlockProps {
  text: string;
  /** Names the block for screen readers. */
  label?: string;
  highlight?: (text: string) => JSX.Element;
}

export function CodeBlock(props: CodeBlockProps): JSX.Element {
  const shown = createMemo(() => props.text.slice(0, MOST_CHARACTERS_SHOWN));
  return (
    <div class="code-block">
      <pre tabIndex={0} role="group" aria-label={props.label ?? 'Code'}>
        {props.highlight?.(shown()) ?? shown()}
        <Show when={props.text.length > shown().length}>
          <span class="muted">{`\n… and ${plural(props.text.length - shown().length, 'more character')}`}</span>
        </Show>
      </pre>
      <CopyButton text={props.text} />
    </div>
  );
}

/** Any value: text as it is, and the rest as coloured JSON. */
export function JsonView(props: { value: unknown; label?: string }): JSX.Element {
  const text = createMemo(() =>
    typeof props.value === 'string' ? props.value : JSON.stringify(props.value ?? null, null, 2),
  );
  return (
    <CodeBlock
      text={text()}
      label={props.label ?? 'Value'}
      highlight={typeof props.value === 'string' ? undefined : highlightJson}
    />
  );
}

function highlightJson(json: string): JSX.Element {
  return json.split(JSON_TOKEN).map((part, index) => {
    const isToken = index % 2 === 1;
    if (!isToken) return part;
    if (part.endsWith(':')) return <span class="json-key">{part}</span>;
    return <span class={part.startsWith('"') ? 'json-string' : 'json-literal'}>{part}</span>;
  });
}
