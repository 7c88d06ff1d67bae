import MarkdownIt from 'markdown-it';

// With `html` off, markdown-it escapes every tag, and it refuses javascript: and data: links by itself.
const parser = new MarkdownIt({ html: false, breaks: true });
const { escapeHtml } = parser.utils;

// Fetching an image would hand its address, which a model may have filled with private data, to another host.
parser.renderer.rules.image = (tokens, index) =>
  escapeHtml(`![${tokens[index]?.content}](${tokens[index]?.attrGet('src')})`);

parser.renderer.rules.link_open = (tokens, index, options, _env, renderer) => {
  const link = tokens[index];
  const isInApp = /^\/(?![/\\])/.test(String(link?.attrGet('href')));
  if (!isInApp) {
    link?.attrSet('target', '_blank');
    link?.attrSet('rel', 'noopener noreferrer');
  }
  return renderer.renderToken(tokens, index, options);
};

/** HTML that is safe to insert, whoever wrote the text. */
export function renderMarkdown(text: string): string {
  return parser.render(text);
}
