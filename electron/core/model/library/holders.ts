import path from 'node:path';
import { groupBy } from '../../../../shared/collections';
import { type FileRef, readBytes, stampOf, statOf } from '../../base/files/read';
import { largeCache } from '../../base/large-cache';
import { recordFromBytes } from '../../formats/desktop/record';
import type { Places } from '../../formats/desktop/roots';
import { compareIds } from '../../formats/transcripts/compare-ids';
import { type Area, identify, isAppended, type PathIdentity } from '../../formats/vault/allow-list';
import { storedPathOf } from '../../formats/vault/stored-source';
import type { FileVersion, VaultIndex } from '../../formats/vault/vault-index';
import { fingerprintOf, startsWithVersion, tipsOf } from '../../formats/vault/versions';
import type { Workers } from '../index/workers';
import { withFileSource } from '../sources';

type NamedFile = PathIdentity & { path: string };

const isRecord = ({ kind }: PathIdentity): boolean => kind === 'record' || kind === 'cowork_record';

/** A restore may put a file into another profile or project folder, so its key leaves those out. */
const keyOf = (file: NamedFile): string => (isRecord(file) ? file.owner : file.path.replace(/^projects\/[^/]+\//, ''));

const versionsByKey = new WeakMap<VaultIndex, Map<string, FileVersion[]>>();

const versionsByStamp = new WeakMap<VaultIndex, Map<string, FileVersion>>();

function byStampIn(index: VaultIndex): Map<string, FileVersion> {
  const known = versionsByStamp.get(index);
  if (known) return known;
  const byStamp = new Map<string, FileVersion>();
  for (const version of index.versions) byStamp.set(version.stamp, version);
  versionsByStamp.set(index, byStamp);
  return byStamp;
}

/** Reading a file is costly, and its answer holds until its stamp changes. */
const answers = largeCache<boolean>(200_000);

async function remembered(version: FileVersion, file: FileRef, work: () => Promise<boolean>): Promise<boolean> {
  const key = `${fingerprintOf(version)} ${file.stamp} ${file.path}`;
  const answer = answers.get(key) ?? (await work());
  answers.set(key, answer);
  return answer;
}

function saysTheSame({ about, owner, path: name }: FileVersion, file: string): boolean {
  const record = recordFromBytes(owner, name, readBytes(file));
  return (
    about?.lastActivity === record.lastActivity &&
    (about.title ?? null) === record.title &&
    (about.isArchived ?? false) === record.isArchived &&
    compareIds(about.transcriptIds ?? [], record.transcriptIds) === 'same'
  );
}

/** Finds the versions in a vault that have a file's present content. It does not ask whether they can be read. */
export class Holders {
  private readonly folders: { area: Area; dir: string }[];

  constructor(
    private readonly index: VaultIndex,
    { roots, claudeCodeDirs }: Places,
    private readonly workers: Workers,
  ) {
    this.folders = [
      ...roots.map(({ dir }) => ({ area: 'desktop' as const, dir: path.join(dir, path.sep) })),
      ...claudeCodeDirs.map((dir) => ({ area: 'claude-code' as const, dir: path.join(dir, path.sep) })),
    ];
  }

  /** Null for a file that backups never take. */
  identify(file: string): NamedFile | null {
    for (const { area, dir } of this.folders) {
      if (!file.startsWith(dir)) continue;
      const name = file.slice(dir.length).replaceAll(path.sep, '/');
      const identity = identify(area, name);
      if (identity) return { path: name, ...identity };
    }
    return null;
  }

  /** Every version of the file, whatever its content, the latest first. */
  versionsOf(file: string): FileVersion[] {
    const byKey = versionsByKey.get(this.index) ?? groupBy(this.index.versions, keyOf);
    versionsByKey.set(this.index, byKey);
    const named = this.identify(file);
    return (named && byKey.get(keyOf(named))) ?? [];
  }

  /** A version that was made of this very file, untouched since. Most files have one, and it is quick to find. */
  ofUntouched(file: string): FileVersion | undefined {
    const stats = statOf(file);
    const version = stats ? byStampIn(this.index).get(stampOf(stats)) : undefined;
    // On a disk with no inode numbers, two files can have one stamp.
    return version && file.replaceAll(path.sep, '/').endsWith(`/${version.path}`) ? version : undefined;
  }

  /** The cheapest to find come first. Throws when the file cannot be read. */
  async *of(file: string): AsyncGenerator<FileVersion> {
    const stats = statOf(file);
    if (!stats) return;
    const ref = { path: file, stamp: stampOf(stats) };
    const versions = this.versionsOf(file);
    for (const version of versions) if (version.stamp === ref.stamp) yield version;
    const others = versions.filter(({ stamp }) => stamp !== ref.stamp);
    const isMoved = !versions.some(({ stamp, place, path: name }) => stamp && path.join(place, name) === file);
    const tips = new Set(isMoved ? tipsOf(others) : []);
    for (const version of others) {
      const hasSameBytes = (): Promise<boolean> => withFileSource(file, (source) => startsWithVersion(source, version));
      const holds = async (): Promise<boolean> =>
        (version.size === stats.size && (await hasSameBytes())) ||
        (tips.has(version) && this.holdsMoved(version, file));
      if ((version.size === stats.size || tips.has(version)) && (await remembered(version, ref, holds))) yield version;
    }
  }

  /** A restore to another place rewrites paths, so there it is the messages that count, and what a record says. */
  private async holdsMoved(version: FileVersion, file: string): Promise<boolean> {
    if (isRecord(version)) return saysTheSame(version, file);
    if (!isAppended(version) || version.kind === 'history') return false;
    const containment = await this.workers.query('compare', [storedPathOf(version), file]);
    return containment === 'same' || containment === 'ahead';
  }
}
