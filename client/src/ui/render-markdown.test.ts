import { expect, test } from 'vitest';
import { renderMarkdown } from './render-markdown.ts';

test.each([
  '<script>alert(1)</script>',
  '<img src="https://example.com/a.png">',
  '![<b>a</b>](https://example.com/a.png)',
  '[a](javascript:alert(1))',
])('%s stays text', (text) => {
  expect(renderMarkdown(text).match(/<[^>]*>/g)).toEqual(['<p>', '</p>']);
});

test('only a link that leaves the app opens a new tab', () => {
  expect(renderMarkdown('[a](/runs)')).not.toContain('_blank');
  expect(renderMarkdown('[a](//example.com)')).toContain('rel="noopener noreferrer"');
});
