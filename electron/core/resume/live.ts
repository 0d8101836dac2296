import path from 'node:path';
import { type JsonObject, textOf, timeOf } from '../../../shared/json';
import type { LiveSession } from '../../../shared/live';
import type { Context } from '../context';
import { listFolder, readJsonObject } from '../files/read';
import type { ProcessInfo } from '../platform/process-list';

const START_SLACK_MS = 5000;
const UNCHECKABLE_LIVE_MS = 24 * 3_600_000;

function isAlive(context: Context, entry: JsonObject, pid: number, processes: ProcessInfo[] | null): boolean {
  const startedAt = timeOf(entry.startedAt);
  const isOtherSystem = context.platform !== 'linux' && textOf(entry.pidDomain)?.startsWith('linux:');
  if (!processes || isOtherSystem) {
    // A pid from WSL means nothing here, so a recent file is believed: that errs on the side of not writing.
    return context.now() - (timeOf(entry.updatedAt) ?? startedAt ?? 0) < UNCHECKABLE_LIVE_MS;
  }
  const holder = processes.find((info) => info.pid === pid);
  if (!holder) return false;
  if (holder.startTicks !== undefined && entry.procStart !== undefined)
    return holder.startTicks === String(entry.procStart);
  // A recycled pid belongs to a process that is younger than the file.
  return holder.startedAt === null || startedAt === null || holder.startedAt <= startedAt + START_SLACK_MS;
}

/** Sessions with a running CLI. Its `sessions/<pid>.json` stays behind after a kill, so each is checked. */
export function findLiveSessions(
  context: Context,
  claudeCodeDirs: string[],
  processes: ProcessInfo[] | null,
): LiveSession[] {
  return claudeCodeDirs.flatMap((claudeCodeDir) => {
    const dir = path.join(claudeCodeDir, 'sessions');
    // The `.key` files beside these are secrets, and are never opened.
    const pidFiles = listFolder(dir).filter(({ name }) => /^\d+\.json$/.test(name));
    return pidFiles.flatMap(({ name }) => {
      const entry = readJsonObject(path.join(dir, name));
      const sessionId = textOf(entry?.sessionId);
      const pid = Number.parseInt(name, 10);
      if (!entry || !sessionId || !isAlive(context, entry, pid, processes)) return [];
      return { pid, sessionId, status: textOf(entry.status) ?? 'idle' };
    });
  });
}
