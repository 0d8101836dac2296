import stringWidth from 'string-width';
import { stringify } from 'yaml';
import type { Problem } from '../../shared/errors';

const MIN_FLEXIBLE_WIDTH = 16;
const GAP = '  ';

/** A title or path must not be able to drive the terminal. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');

export const isoTime = (time: number | null): string | null =>
  time === null ? null : new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');

function fitToWidth(text: string, width: number): string {
  let shown = text;
  if (stringWidth(text) > width) {
    const characters = [...text].slice(0, width);
    while (stringWidth(characters.join('')) >= width) characters.pop();
    shown = `${characters.join('')}…`;
  }
  return shown + ' '.repeat(Math.max(0, width - stringWidth(shown)));
}

/** The column at `flexible` gives way when the terminal is narrow. */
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

const asLines = (lines: string[]): string => lines.map((line) => `${printable(line)}\n`).join('');

/** Tables on a terminal, YAML when piped, JSON on request. */
export class Output {
  private showsProgress = false;

  constructor(readonly json: boolean) {}

  result(data: unknown, forPeople: () => string[]): void {
    this.clearProgress();
    if (this.json) process.stdout.write(`${JSON.stringify(data, null, 2)}\n`);
    else if (process.stdout.isTTY) process.stdout.write(asLines(forPeople()));
    // Quoted so that YAML 1.1 readers do not take a time, or a title such as "no", for something else.
    else process.stdout.write(stringify(data, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false }));
  }

  problem(problem: Problem): void {
    const { message, detail, remediation } = problem;
    this.toStderr(problem, [`Error: ${message}`, ...detail.split('\n'), remediation].filter(Boolean));
  }

  /** Something to know that did not stop the command. */
  notice(text: string): void {
    this.toStderr({ notice: text }, [`Note: ${text}`]);
  }

  progress(text: string): void {
    if (!process.stderr.isTTY) return;
    this.showsProgress = true;
    process.stderr.write(`\r\u001b[K${text}`);
  }

  private toStderr(data: unknown, lines: string[]): void {
    this.clearProgress();
    process.stderr.write(process.stderr.isTTY && !this.json ? asLines(lines) : `${JSON.stringify(data)}\n`);
  }

  private clearProgress(): void {
    if (this.showsProgress) process.stderr.write('\r\u001b[K');
    this.showsProgress = false;
  }
}
