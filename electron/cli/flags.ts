import { InvalidArgumentError } from 'commander';
import { AppError } from '../../shared/errors';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${least} to ${most}.`);
  };

export function folderPair(text: string): { from: string; to: string } {
  const [, from, to] = /^(.+?)=(.+)$/s.exec(text) ?? [];
  if (!from || !to)
    throw new AppError('invalid_input', `"${text}" is not a pair of folders.`, 'Write it as --folder OLD=NEW.');
  return { from, to };
}

export function positiveNumber(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above zero.');
}
