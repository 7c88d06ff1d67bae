import './Code.css';
import type { JSX } from 'solid-js';
import { renderMarkdown } from './render-markdown.ts';

/** For text from people and models. HTML shows as text, and no image is loaded. */
export function Markdown(props: { text: string }): JSX.Element {
  return <div class="markdown" innerHTML={renderMarkdown(props.text)} />;
}
