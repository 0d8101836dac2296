import { unique } from './collections';

// Search ignores case and accents by folding both the text and the query.

/** Letters that Unicode does not take apart. */
const PLAIN_FORMS: Record<string, string> = {
  ß: 'ss',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  æ: 'ae',
  œ: 'oe',
  '’': "'",
};
const NOT_PRINTABLE_ASCII = /[^ -~]/gu;

const foldedCharacters = new Map<string, string>();

function foldCharacter(character: string): string {
  let result = foldedCharacters.get(character);
  if (result === undefined) {
    const bare = character
      .normalize('NFKD')
      .toLowerCase()
      .replace(/[\u0300-\u036f]/g, '');
    result = /[\s\p{Cc}\p{Cs}]/u.test(character) ? ' ' : (PLAIN_FORMS[bare] ?? bare);
    foldedCharacters.set(character, result);
  }
  return result;
}

export const fold = (text: string): string => text.replace(NOT_PRINTABLE_ASCII, foldCharacter).toLowerCase();

/** Also makes one space of any white space, since a blank line or an indent is no part of what was said. */
export const foldWords = (text: string): string => fold(text).replace(/ {2,}/g, ' ');

/**
 * Maps offsets in the folded text back to the original, since folding can change a character's length. The function
 * that this returns must be given them in order.
 */
function unfolder(text: string): (foldedOffset: number) => number {
  if (!/[\u0080-\uffff]/.test(text)) return (foldedOffset) => foldedOffset;
  const characters = text.matchAll(/[\u0080-\u{10ffff}]/gu);
  let next = characters.next();
  let shift = 0;
  return (foldedOffset) => {
    for (; !next.done; next = characters.next()) {
      const { 0: character, index } = next.value;
      const length = foldCharacter(character).length;
      // An accent that folds to nothing belongs with the letter before it.
      if (index + shift > foldedOffset || (index + shift === foldedOffset && length > 0)) break;
      if (index + shift + length > foldedOffset) return index + character.length;
      shift += length - character.length;
    }
    return foldedOffset - shift;
  };
}

/** A space stands for any run of white space. One that leads the term stands for just one, which keeps this linear. */
const patternOf = (term: string): string => term.replace(/[^\w \u0080-\uffff]/g, '\\$&').replace(/(?<!^) /g, '\\s+');

const patternsByTerms = new WeakMap<string[], RegExp[]>();

function patternsOfEach(terms: string[]): RegExp[] {
  const each = patternsByTerms.get(terms) ?? terms.map((term) => new RegExp(patternOf(term), 'g'));
  patternsByTerms.set(terms, each);
  return each;
}

export type TextRange = [start: number, end: number];

/** Where folded terms occur in a text, in order and without overlap. */
export function findTerms(text: string, terms: string[], limitPerTerm = 50): TextRange[] {
  const haystack = fold(text);
  const found: TextRange[] = [];
  for (const pattern of patternsOfEach(terms)) {
    const unfold = unfolder(text);
    let left = limitPerTerm;
    for (const { 0: match, index } of haystack.matchAll(pattern)) {
      found.push([unfold(index), unfold(index + match.length)]);
      if (--left === 0) break;
    }
  }
  let reached = 0;
  return found
    .sort(([start, end], [otherStart, otherEnd]) => start - otherStart || otherEnd - end)
    .filter(([start, end]) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}

export const countTerm = (text: string, term: string): number =>
  term === '' ? 0 : foldWords(text).split(term).length - 1;

function partsOf(query: string): string[] {
  const parts = [...query.matchAll(/["“]([^"“”]+)["”](?=\s|$)|\S+/g)];
  return parts.map(([whole, phrase]) => foldWords(phrase ?? whole).trim()).filter(Boolean);
}

/** The words and "quoted phrases" of a query, folded. Any other punctuation, a lone quote included, is text. */
export const termsOf = (query: string): string[] => unique(partsOf(query));

/** The whole query as one folded phrase. */
export const phraseOf = (query: string): string => partsOf(query).join(' ');

const patterns = new WeakMap<string[], RegExp>();

/** Matches any of the terms where the text has no accents. */
export function plainPatternOf(terms: string[]): RegExp {
  const pattern = patterns.get(terms) ?? new RegExp(terms.map(patternOf).join('|'), 'i');
  patterns.set(terms, pattern);
  return pattern;
}

/** Where one of the terms starts. Ignoring case usually finds it, which saves folding the whole text. */
export function firstMatch(text: string, terms: string[]): number | undefined {
  if (terms.length === 0) return undefined;
  const plainMatch = plainPatternOf(terms).exec(text);
  if (plainMatch) return plainMatch.index;
  const [start] = findTerms(text, terms, 1).at(0) ?? [];
  return start;
}
