import { syntaxHighlighting } from '@codemirror/language';
import { tagHighlighter, tags } from '@lezer/highlight';

/** Gives each token a class. The colours are in code.css, where they follow the theme. */
export const highlighting = syntaxHighlighting(
  tagHighlighter([
    { tag: [tags.comment, tags.meta], class: 'token-comment' },
    { tag: [tags.keyword, tags.standard(tags.variableName)], class: 'token-keyword' },
    { tag: [tags.string, tags.regexp], class: 'token-string' },
    { tag: [tags.number, tags.atom, tags.bool], class: 'token-number' },
    { tag: [tags.propertyName, tags.definition(tags.variableName), tags.attributeName], class: 'token-name' },
  ]),
);
