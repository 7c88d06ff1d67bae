import Anser from 'anser';
import { createMemo, type JSX } from 'solid-js';

/** The sixteen named colours as anser reports them, and shades of each that read well on the terminal. */
const PALETTE: Record<string, string> = {
  '0, 0, 0': '#7d8b99',
  '187, 0, 0': '#ff8c8f',
  '0, 187, 0': '#5fd08f',
  '187, 187, 0': '#f2bb54',
  '0, 0, 187': '#86b3ff',
  '187, 0, 187': '#d9a0f5',
  '0, 187, 187': '#66d3e3',
  '85, 85, 85': '#9aa9b8',
  '255, 85, 85': '#ffadaf',
  '0, 255, 0': '#8ae6b1',
  '255, 255, 85': '#f9d88b',
  '85, 85, 255': '#aecbff',
  '255, 85, 255': '#e8c2fa',
  '85, 255, 255': '#9be6f0',
};

/** A row of terminal output, with `highlight` marked wherever it occurs. */
export function AnsiText(props: { text: string; highlight: string }): JSX.Element {
  const spans = createMemo(() =>
    Anser.ansiToJson(props.text.replace(/\r$/, ''), { json: true, remove_empty: true }).map((span) => (
      <span style={styleOf(span)}>{marked(span.content, props.highlight)}</span>
    )),
  );
  return <>{spans()}</>;
}

function styleOf({ fg, bg, decorations }: Anser.AnserJsonEntry): JSX.CSSProperties {
  // On a background of the script's choosing, only the script's own colours are known to be readable.
  const color = fg ? ((bg ? undefined : PALETTE[fg]) ?? `rgb(${fg})`) : undefined;
  return {
    color,
    background: bg ? `rgb(${bg})` : undefined,
    opacity: decorations.includes('dim') ? 0.7 : undefined,
    'font-weight': decorations.includes('bold') ? 700 : undefined,
    'font-style': decorations.includes('italic') ? 'italic' : undefined,
    'text-decoration': decorations.includes('underline') ? 'underline' : undefined,
  };
}

function marked(text: string, highlight: string): JSX.Element {
  if (!highlight) return text;
  const pattern = new RegExp(`(${highlight.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, 'i');
  return text.split(pattern).map((part, index) => (index % 2 === 1 ? <mark>{part}</mark> : part));
}
