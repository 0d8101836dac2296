import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type ComponentProps,
  type ReactNode,
  type Ref,
  useCallback,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from 'react';

export interface VirtualListHandle {
  scrollTo(key: string, align?: 'auto' | 'start'): void;
}

interface VirtualListProps<Row> extends Omit<ComponentProps<'div'>, 'ref' | 'children'> {
  rows: Row[];
  /** Exact, and the same function on every render. */
  heightOf(row: Row): number;
  ref?: Ref<VirtualListHandle>;
  children(row: Row): ReactNode;
}

/** Draws only the rows in view, and keeps them in place when rows above come or go. */
export function VirtualList<Row extends { key: string }>({
  rows,
  heightOf,
  ref,
  children,
  className = '',
  ...rest
}: VirtualListProps<Row>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => heightOf(rows[index] as Row),
    getItemKey: useCallback((index: number) => (rows[index] as Row).key, [rows]),
    overscan: 8,
  });
  const items = virtualizer.getVirtualItems();

  useImperativeHandle(ref, () => ({
    scrollTo(key, align = 'auto') {
      const index = rows.findIndex((row) => row.key === key);
      if (index >= 0) virtualizer.scrollToIndex(index, { align });
    },
  }));

  const drawn = useRef({ rows, items });
  useLayoutEffect(() => {
    const before = drawn.current;
    drawn.current = { rows, items };
    const element = scroller.current;
    if (before.rows === rows || !element || element.scrollTop === 0) return;
    const starts = new Map<unknown, number>();
    rows.reduce((start, row) => (starts.set(row.key, start) ? start + heightOf(row) : 0), 0);
    // The middle of the shifts, since one row in view may itself have jumped to the top.
    const shifts = before.items
      .filter(({ key, end }) => starts.has(key) && end > element.scrollTop)
      .slice(0, 3)
      .map(({ key, start }) => (starts.get(key) ?? start) - start);
    element.scrollTop += shifts[0] === 0 ? 0 : (shifts.sort((a, b) => a - b)[shifts.length >> 1] ?? 0);
  });

  return (
    <div ref={scroller} className={`virtual ${className}`} {...rest}>
      <div role="presentation" style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
        {items.map(({ key, index, start, size }) => (
          <div key={key} role="presentation" className="virtual-row" style={{ top: start, height: size }}>
            {children(rows[index] as Row)}
          </div>
        ))}
      </div>
    </div>
  );
}
