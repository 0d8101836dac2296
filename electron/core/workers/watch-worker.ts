import { type News, type Tree, TreeWatch } from '../library/tree-watch';
import { serveCalls } from './rpc';

const watches = new Map<number, TreeWatch>();

const api = {
  open: ({ id, tree }: { id: number; tree: Tree }): void => void watches.set(id, new TreeWatch(tree)),
  next: (id: number): Promise<News> | undefined => watches.get(id)?.next(),
  close: async (id: number): Promise<void> => {
    const watch = watches.get(id);
    watches.delete(id);
    await watch?.close();
  },
};

export type WatchApi = typeof api;

serveCalls(
  () => api,
  () => {},
);
