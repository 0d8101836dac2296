import { realPathOf } from '../files/read';
import { CopyIndex } from '../library/copy-index';
import { type Copy, copiesIn, type Library } from '../library/model';
import { compareTranscripts } from '../transcripts/compare';

/** Answers whether taking something back would leave the user with no other copy of it. */
export class Survivors {
  private readonly copies: Copy[];
  private readonly byFile: Map<string, Copy>;
  private readonly index: CopyIndex;
  private readonly realDirs: Map<string, string>;

  constructor(private readonly library: Library) {
    this.copies = copiesIn(library.profiles);
    this.byFile = new Map(this.copies.map((copy) => [copy.record.file.path, copy]));
    this.index = new CopyIndex(this.copies);
    this.realDirs = new Map(library.profiles.map(({ dir }) => [dir, realPathOf(dir)]));
  }

  /** Another readable record must name all the transcripts that this one does. A linked profile is not another. */
  hasOtherRecord(file: string): boolean {
    const copy = this.byFile.get(file);
    if (!copy) return false;
    return this.index
      .copiesOf(copy.record)
      .some(
        ({ profile, record }) =>
          !record.damage &&
          this.realDirs.get(profile.dir) !== this.realDirs.get(copy.profile.dir) &&
          copy.record.transcriptIds.every((id) => record.transcriptIds.includes(id)),
      );
  }

  /** Transcripts that a record which stays behind reads from the same Claude Code folder. */
  transcriptsInUse(leavingRecords: Set<string>, profileId: string): Set<string> {
    const claudeCodeDir = this.library.profiles.find(({ id }) => id === profileId)?.root.claudeCodeDir;
    const staying = this.copies.filter(
      ({ profile, record }) => profile.root.claudeCodeDir === claudeCodeDir && !leavingRecords.has(record.file.path),
    );
    return new Set(staying.flatMap(({ record }) => record.transcriptIds));
  }

  /** True when another folder has a transcript with every message of this one. */
  async hasOtherTranscript(id: string, file: string): Promise<boolean> {
    for (const other of this.library.transcripts.get(id) ?? []) {
      if (realPathOf(other.path) === realPathOf(file)) continue;
      const standing = await compareTranscripts(other.path, file).catch(() => 'diverged');
      if (standing === 'same' || standing === 'ahead') return true;
    }
    return false;
  }
}
