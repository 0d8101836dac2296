import stringWidth from 'string-width';
import { printable } from './printable';

const MIN_FLEXIBLE_WIDTH = 16;
const GAP = '  ';

function fitToWidth(text: string, width: number): string {
  let shown = text;
  if (stringWidth(text) > width) {
    const characters = [...text].slice(0, width);
    while (stringWidth(characters.join('')) >= width) characters.pop();
    shown = `${characters.join('')}…`;
  }
  return shown + ' '.repeat(Math.max(0, width - stringWidth(shown)));
}

export function table(headings: string[], rows: string[][], flexible = -1): string[] {
  const cells = [headings, ...rows].map((row) => row.map(printable));
  const widths = headings.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 0),
  );
  const excess = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - (process.stdout.columns || 120);
  const natural = widths[flexible];
  if (natural !== undefined && excess > 0)
    widths[flexible] = Math.max(Math.min(natural, MIN_FLEXIBLE_WIDTH), natural - excess);
  return cells.map((row) =>
    row
      .map((cell, column) => fitToWidth(cell, widths[column] ?? 0))
      .join(GAP)
      .trimEnd(),
  );
}
