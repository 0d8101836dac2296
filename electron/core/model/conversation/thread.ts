import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { type AgentInfo, spanAt } from '../../../../shared/conversation';
import { AppError } from '../../../../shared/errors';
import { parseObject, textOf } from '../../../../shared/json';
import { fileError } from '../../base/files/errors';
import { decodeText } from '../../base/files/text';
import { blocksOf } from '../../formats/transcripts/blocks';
import { agentIdOf } from '../../formats/transcripts/files';
import { type Line, readLines } from '../../formats/transcripts/lines';
import { Structure } from '../../formats/transcripts/structure';
import { asTitle } from '../../formats/transcripts/typed-text';
import { subagentFilesOf, withFileSource } from '../sources';

const STRUCTURES_KEPT = 8;
const AGENTS_KEPT = 2000;
const MAX_META_BYTES = 1 << 20;
const INLINE_ID = /^inline-(\d+)-(\d+)$/;

/** A session's files, as the library knows them. */
export interface SessionFiles {
  /** The earliest first. */
  transcripts: string[];
  /** Subagent files that sit beside the transcripts rather than in a session's folder. */
  looseAgents: string[];
}

export interface ThreadRequest {
  files: SessionFiles;
  agent?: string;
}

/** The files of one conversation, and which of their lines are its own. */
export interface ThreadFiles {
  parts: string[];
  isAgentFile: boolean;
  owns(line: Pick<Line, 'offset' | 'entry'>): boolean;
}

const structures = new LRUCache<string, Promise<Structure>>({ max: STRUCTURES_KEPT });

/** The file's present structure. Only the bytes appended since the last call are read. */
export function structureOf(file: string, isAgentFile: boolean): Promise<Structure> {
  // Each call waits for the one before, so that two callers never feed one structure at once.
  const known = structures.get(file)?.catch(() => undefined) ?? Promise.resolve(undefined);
  const next = known.then((structure) =>
    withFileSource(file, (source) => (structure ?? new Structure(isAgentFile)).catchUp(source)),
  );
  structures.set(file, next);
  return next.catch((error: unknown) => Promise.reject(fileError(error, 'read', file)));
}

/** An inline subagent is named by a part and any line of its own. */
export const inlineAgentId = (part: number, offset: number): string => `inline-${part}-${offset}`;

export const agentFilesOf = ({ transcripts, looseAgents }: SessionFiles): string[] => [
  ...transcripts.flatMap(subagentFilesOf),
  ...looseAgents,
];

export async function resolveThread({ files, agent }: ThreadRequest): Promise<ThreadFiles> {
  if (agent === undefined)
    return { parts: files.transcripts, isAgentFile: false, owns: ({ entry }) => entry?.isSidechain !== true };
  const [, part, offset] = INLINE_ID.exec(agent) ?? [];
  const host = files.transcripts[Number(part)];
  if (host) {
    const { agents } = (await structureOf(host, false)).inline;
    const spans = agents
      .map(({ ranges }) => ranges.map((range) => ({ part: 0, ...range })))
      .find((candidate) => spanAt(candidate, { part: 0, offset: Number(offset) }));
    if (spans)
      return {
        parts: [host],
        isAgentFile: false,
        owns: (line) => spanAt(spans, { part: 0, offset: line.offset }) !== undefined,
      };
  }
  const file = agentFilesOf(files).findLast((candidate) => agentIdOf(candidate) === agent);
  if (file) return { parts: [file], isAgentFile: true, owns: () => true };
  throw new AppError(
    'not_found',
    'This subagent’s messages are not on this computer.',
    'Its report is still in the session.',
  );
}

const agentInfo = new LRUCache<string, AgentInfo>({ max: AGENTS_KEPT });

async function describeAgent(file: string): Promise<AgentInfo> {
  const meta = await withFileSource(
    path.join(path.dirname(file), `${path.basename(file, '.jsonl')}.meta.json`),
    (source) => parseObject(decodeText(source.read(0, Math.min(source.size, MAX_META_BYTES)))),
  ).catch(() => null);
  const opening = (): Promise<string> =>
    withFileSource(file, (source) => {
      const [first] = readLines(source);
      return (first && blocksOf(first)[0]?.text) ?? '';
    }).catch(() => '');
  const title = asTitle(textOf(meta?.description) ?? (await opening())) ?? 'Subagent';
  return { id: agentIdOf(file), title, toolUseId: textOf(meta?.toolUseId) };
}

/** The subagents that have files of their own. */
export async function listAgentFiles(files: SessionFiles): Promise<AgentInfo[]> {
  const agents = new Map<string, AgentInfo>();
  for (const file of agentFilesOf(files)) {
    const info = agentInfo.get(file) ?? (await describeAgent(file));
    agentInfo.set(file, info);
    agents.set(info.id, info);
  }
  return [...agents.values()];
}
