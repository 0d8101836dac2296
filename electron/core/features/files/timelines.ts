import { groupBy, uniqueBy } from '../../../../shared/collections';
import type { Problem } from '../../../../shared/errors';
import { folderName, movedPath, pathKey } from '../../../../shared/paths';
import { type CheckpointMark, FileTrail, type ToolMark } from '../../formats/transcripts/file-trail';
import { SessionPass } from '../../model/conversation/follow';
import type { SessionFiles } from '../../model/conversation/thread';

export type ToolEvent = ToolMark & { transcript: string };
/** Each of a session's transcripts that names the checkpoint may have it in its folder. */
export type CheckpointEvent = CheckpointMark & { path: string; transcripts: string[] };
export type FileEvent = ToolEvent | CheckpointEvent;

/** All that a session's transcripts say of one file, the earliest first. */
export interface Timeline {
  path: string;
  events: FileEvent[];
}

const trails = new SessionPass(() => new FileTrail());

const isAbsolute = (file: string): boolean => /^([a-z]:)?[\\/]/i.test(file);

/** Joins by the rules of the system that `folder` comes from. */
const recordedPathIn = (folder: string | null, file: string): string =>
  (folder && !isAbsolute(file) && movedPath(`/${file.replaceAll('\\', '/')}`, [{ from: '/', to: folder }])) || file;

function checkpointsOf(transcript: string, trail: FileTrail, changed: Set<string>): CheckpointEvent[] {
  return [...trail.checkpoints.values()].map((mark) => {
    const tracked = recordedPathIn(trail.firstCwd, mark.trackedPath);
    const real = recordedPathIn(mark.realFolder, folderName(mark.trackedPath));
    // The first folder no longer tells where the file was once a session has been pointed at a moved project.
    const path = !changed.has(pathKey(tracked)) && changed.has(pathKey(real)) ? real : tracked;
    return { ...mark, path, transcripts: [transcript] };
  });
}

export async function timelinesOf(files: SessionFiles, problems: Problem[]): Promise<Timeline[]> {
  const byFile = [...(await trails.over(files, problems))];
  // A later transcript of a session can repeat the lines of an earlier one.
  const tools = uniqueBy(
    byFile.flatMap(([transcript, { tools, firstCwd }]) =>
      tools.map((mark): ToolEvent => ({ ...mark, transcript, path: recordedPathIn(firstCwd, mark.path) })),
    ),
    ({ toolUseId, time }) => `${toolUseId} ${time}`,
  );
  const changed = new Set(tools.filter(({ kind }) => kind === 'change').map(({ path }) => pathKey(path)));
  const copies = groupBy(
    byFile.flatMap(([transcript, trail]) => checkpointsOf(transcript, trail, changed)),
    ({ name, time, path }) => `${name} ${time} ${path}`,
  );
  const checkpoints = [...copies.values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, transcripts: same.flatMap(({ transcripts }) => transcripts) })),
  );
  // Checkpoints go first, since one that shares its millisecond with an edit was taken before it.
  const events = [...checkpoints, ...tools].sort((a, b) => a.time - b.time);
  const firstChangeIn = ({ events }: Timeline): number => events.find(({ kind }) => kind !== 'read')?.time ?? 0;
  return [...groupBy(events, ({ path }) => pathKey(path)).values()]
    .flatMap((events) => {
      const first = events.find(({ kind }) => kind === 'change') ?? events.find(({ kind }) => kind === 'checkpoint');
      return first ? [{ path: first.path, events }] : [];
    })
    .sort((a, b) => firstChangeIn(a) - firstChangeIn(b));
}
