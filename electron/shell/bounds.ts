import { type Rectangle, screen } from 'electron';

const USUAL = { width: 1360, height: 860 };
export const SMALLEST = { width: 900, height: 600 };

/** Where it was left, moved and shrunk to fit the nearest display, since the one it was on may have gone. */
export function placeWindow(saved: Rectangle | undefined): Rectangle {
  const area = (saved ? screen.getDisplayMatching(saved) : screen.getPrimaryDisplay()).workArea;
  const along = (start: 'x' | 'y', length: 'width' | 'height'): [number, number] => {
    const size = Math.max(SMALLEST[length], Math.min((saved ?? USUAL)[length], area[length]));
    const wanted = saved?.[start] ?? area[start] + Math.round((area[length] - size) / 2);
    return [Math.max(area[start], Math.min(wanted, area[start] + area[length] - size)), size];
  };
  const [[x, width], [y, height]] = [along('x', 'width'), along('y', 'height')];
  return { x, y, width, height };
}
