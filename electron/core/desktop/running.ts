import fs from 'node:fs';
import path from 'node:path';
import type { DesktopState } from '../../../shared/live';
import type { Context } from '../context';
import { desktopStateFrom } from '../platform/desktop-process';
import type { ProcessInfo } from '../platform/process-list';
import { crossesWsl } from '../platform/system';
import type { Root } from './roots';

const CLOCK_SLACK_MS = 60_000;

/** Chromium's lock outlives a crash, and its pid can be reused by a process that started later. */
function holdsSingletonLock(root: Root, processes: ProcessInfo[]): boolean {
  const lock = path.join(root.dir, 'SingletonLock');
  const stats = fs.lstatSync(lock, { throwIfNoEntry: false });
  if (!stats?.isSymbolicLink()) return false;
  const pid = Number(/-(\d+)$/.exec(fs.readlinkSync(lock))?.[1]);
  const holder = processes.find((info) => info.pid === pid);
  if (!holder || holder.pid === process.pid || holder.name === 'claude') return false;
  return (holder.startedAt ?? 0) <= stats.mtimeMs + CLOCK_SLACK_MS;
}

/** `processes` is null when the system would not list them. */
export async function desktopState(
  context: Context,
  roots: Root[],
  processes: ProcessInfo[] | null,
): Promise<DesktopState> {
  if (!processes) return 'unknown';
  const state = desktopStateFrom(context.platform, processes);
  if (state !== 'stopped' || context.platform !== 'linux') return state;
  try {
    if (roots.some((root) => holdsSingletonLock(root, processes))) return 'running';
    if (!context.listWindowsProcesses || !roots.some((root) => crossesWsl(context, root.dir))) return 'stopped';
    return desktopStateFrom('win32', await context.listWindowsProcesses());
  } catch {
    return 'unknown';
  }
}
