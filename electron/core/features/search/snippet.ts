import { findTerms, plainPatternOf } from '../../../../shared/fold';
import type { Snippet } from '../../../../shared/search';

const CHARACTERS_BEFORE = 36;
const SNIPPET_LENGTH = 200;

/** The paragraphs that a snippet needs, since working out how a whole reply is shown is the larger part of a hit. */
export function paragraphsAroundMatch(markdown: string, terms: string[]): string {
  const at = terms.length > 0 ? markdown.search(plainPatternOf(terms)) : -1;
  if (at < 0) return markdown;
  const start = Math.max(0, markdown.lastIndexOf('\n\n', at - SNIPPET_LENGTH));
  const end = markdown.indexOf('\n\n', at + SNIPPET_LENGTH * 2);
  // A blank line after a fence may be in the middle of code.
  const mayBeInCode = /```|~~~/.test(markdown.slice(0, start));
  return markdown.slice(mayBeInCode ? 0 : start, end < 0 ? undefined : end);
}

/** A line's worth of text around `at`, with every term in it marked. */
export function snippetAt(text: string, at: number, terms: string[]): Snippet {
  const earliest = Math.max(0, at - CHARACTERS_BEFORE);
  const space = earliest > 0 ? text.slice(earliest, at).search(/\s/) : -1;
  const start = earliest + space + 1;
  const body = text
    .slice(start, start + SNIPPET_LENGTH * 2)
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, SNIPPET_LENGTH)
    // Either cut may have split a surrogate pair.
    .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  const shown = `${start > 0 ? '…' : ''}${body}${body.length === SNIPPET_LENGTH ? '…' : ''}`;
  return { text: shown, marks: findTerms(shown, terms) };
}
