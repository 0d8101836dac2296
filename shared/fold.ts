import { unique } from './collections';

// Search ignores case and accents by folding both the text and the query.

/** Letters that Unicode does not take apart. */
const PLAIN: Record<string, string> = { ß: 'ss', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ', æ: 'ae', œ: 'oe', '’': "'" };
const UNUSUAL = /[^ -~]/gu;

const folded = new Map<string, string>();

function foldCharacter(character: string): string {
  let result = folded.get(character);
  if (result === undefined) {
    const bare = character
      .normalize('NFKD')
      .toLowerCase()
      .replace(/[\u0300-\u036f]/g, '');
    result = /[\s\p{Cc}\p{Cs}]/u.test(character) ? ' ' : (PLAIN[bare] ?? bare);
    folded.set(character, result);
  }
  return result;
}

export const fold = (text: string): string => text.replace(UNUSUAL, foldCharacter).toLowerCase();

/** Folding can change a character's length. */
function unfoldedOffset(text: string, foldedOffset: number): number {
  let shift = 0;
  for (const { 0: character, index } of text.matchAll(/[\u0080-\u{10ffff}]/gu)) {
    const length = foldCharacter(character).length;
    // An accent that folds to nothing belongs with the letter before it.
    if (index + shift > foldedOffset || (index + shift === foldedOffset && length > 0)) break;
    if (index + shift + length > foldedOffset) return index + character.length;
    shift += length - character.length;
  }
  return foldedOffset - shift;
}

/** Where folded terms occur in a text, in order and without overlap. */
export function findTerms(text: string, terms: string[], limitPerTerm = 50): [number, number][] {
  const haystack = fold(text);
  const found = terms.flatMap((term) => {
    const places: [number, number][] = [];
    for (
      let at = haystack.indexOf(term);
      at >= 0 && places.length < limitPerTerm;
      at = haystack.indexOf(term, at + term.length)
    ) {
      places.push([unfoldedOffset(text, at), unfoldedOffset(text, at + term.length)]);
    }
    return places;
  });
  let reached = 0;
  return found
    .sort((a, b) => a[0] - b[0] || b[1] - a[1])
    .filter(([start, end]) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}

/** The words and "quoted phrases" of a query, folded. Any other punctuation, a lone quote included, is text. */
export function termsOf(query: string): string[] {
  const parts = [...query.matchAll(/["“]([^"“”]+)["”](?=\s|$)|\S+/g)];
  return unique(parts.map(([whole, phrase]) => fold(phrase ?? whole).trim()).filter(Boolean));
}

const patterns = new WeakMap<string[], RegExp>();

/** Where one of the terms starts. Most text has them but for case, and then need not be folded. */
export function firstMatch(text: string, terms: string[]): number | undefined {
  if (terms.length === 0) return undefined;
  const pattern =
    patterns.get(terms) ?? new RegExp(terms.map((term) => term.replace(/[^\w\u0080-\uffff]/g, '\\$&')).join('|'), 'i');
  patterns.set(terms, pattern);
  return pattern.exec(text)?.index ?? findTerms(text, terms, 1)[0]?.[0];
}
