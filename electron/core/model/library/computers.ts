import { groupBy, isPresent, maxBy, unique } from '../../../../shared/collections';
import { type ComputerName, MAX_NAME_LENGTH } from '../../../../shared/computers';
import { AppError } from '../../../../shared/errors';
import { type ComputerNote, computerNoteIn } from '../../formats/vault/computer-note';
import { type OffloadMark, offloadMarksIn } from '../../formats/vault/offload-note';
import type { ThisComputer } from '../../formats/vault/this-computer';
import type { Backup, FileVersion, VaultIndex } from '../../formats/vault/vault-index';

/** An installation that has written to the vault. */
export interface Installation extends ComputerName {
  lastBackup: Backup | undefined;
  /** Some of what it wrote cannot be read, or has yet to arrive. */
  isIncomplete: boolean;
  /** By transcript id: the sessions that it keeps in the backup only. */
  offloaded: Map<string, OffloadMark>;
}

const HOME_FOLDERS: [pattern: RegExp, system: string][] = [
  [/^\/Users\/([^/]+)/, 'Mac'],
  [/^[a-z]:\\Users\\([^\\]+)/i, 'Windows PC'],
  [/^\/home\/([^/]+)/, 'Linux computer'],
];

/** A part from before computers had names still shows whose home folder it was read from. */
function nameByPlace(place = ''): string {
  for (const [pattern, system] of HOME_FOLDERS) {
    const user = pattern.exec(place)?.[1];
    if (user) return `${user}’s ${system}`;
  }
  return 'Unnamed computer';
}

/** The computers that share a vault, as this one sees them. */
export class Computers {
  /** By transcript id: the sessions that this computer keeps in the backup only. */
  readonly offloaded: Map<string, OffloadMark>;
  /** Those that are neither this one nor replaced, by name. */
  readonly others: Installation[];
  /** By id, every installation but the one that this computer writes as. */
  private readonly installations = new Map<string, Installation>();
  private readonly installationByPart: Map<string, string>;
  private readonly successors = new Map<string, string>();
  /** Stands for this computer among the installations, also before it has an id. */
  private readonly ownId: string;

  constructor(
    private readonly index: VaultIndex,
    readonly here: ThisComputer,
  ) {
    this.ownId = here.installation ?? '';
    this.installationByPart = new Map(index.parts.map(({ dir, installation }) => [dir, installation]));
    const notes = new Map<string, ComputerNote>([[this.ownId, here]]);
    const takenNames = new Set([here.name.toLowerCase()]);
    const partsById = [...groupBy(index.parts, ({ installation }) => installation)].sort(([a], [b]) =>
      a < b ? -1 : 1,
    );
    const offloadedBy = (id: string): Map<string, OffloadMark> =>
      offloadMarksIn(index.parts.flatMap((part) => (part.installation === id ? part.notes : [])));
    this.offloaded = offloadedBy(this.ownId);
    for (const [id, parts] of partsById.filter(([id]) => id !== this.ownId)) {
      const isItsOwn = ({ part }: { part: string }): boolean => this.installationByPart.get(part) === id;
      const note = parts.map((part) => computerNoteIn(part.notes)).find(isPresent);
      if (note) notes.set(id, note);
      const place = (): string | undefined => index.versions.find((one) => isItsOwn(one) && one.origin === id)?.place;
      this.installations.set(id, {
        id,
        name: note?.name.slice(0, MAX_NAME_LENGTH) ?? nameByPlace(place()),
        lastBackup: index.backups.findLast((backup) => backup.kind === 'backup' && isItsOwn(backup)),
        isIncomplete: index.problems.some(isItsOwn),
        offloaded: offloadedBy(id),
      });
    }
    for (const [successor, { replaces }] of notes)
      for (const [id, time] of Object.entries(replaces)) this.noteTakeover(successor, id, time);
    const all = [...this.installations.values()];
    const others = all.filter(({ id }) => !this.successors.has(id));
    // A reinstall has the host name of the installation before it, and the user must be able to tell the two apart.
    for (const installation of unique([...others, ...all])) {
      const { name } = installation;
      for (let count = 2; takenNames.has(installation.name.toLowerCase()); count++)
        installation.name = `${name} (${count})`;
      takenNames.add(installation.name.toLowerCase());
    }
    this.others = others.sort((a, b) => a.name.localeCompare(b.name));
  }

  /** The installations that this one has replaced or has been, and those that they had replaced. */
  get replaced(): Installation[] {
    return [...this.installations.values()].filter(({ id }) => this.presentIdOf(id) === this.ownId);
  }

  /** The latest backup of this computer, under any id that it has had. */
  get lastOwnBackup(): Backup | undefined {
    const isOwn = (id = ''): boolean => id === this.ownId || (id in this.here.earlier && this.successors.has(id));
    const own = this.index.backups.filter(
      ({ kind, part }) => kind === 'backup' && isOwn(this.installationByPart.get(part)),
    );
    return maxBy(own, ({ seq }) => seq);
  }

  /** The other computer whose backups hold this version. Null when they are this computer's. */
  otherOf({ part }: Pick<FileVersion, 'part'>): Installation | null {
    return this.installations.get(this.presentIdOf(this.installationByPart.get(part) ?? this.ownId)) ?? null;
  }

  /** The other computer that had this version in Claude's folders at its last backup, or may have had. */
  holderOf(version: FileVersion): Installation | null {
    const other = this.otherOf(version);
    // What it imported, or took over from a computer that it replaced, it has only in the backup.
    if (!other || version.origin !== other.id || version.stamp === '') return null;
    // What it keeps in the backup only is still its own.
    if (other.offloaded.has(version.owner)) return other;
    return other.isIncomplete || version.lastSeen >= (other.lastBackup?.seq ?? 0) ? other : null;
  }

  /** Finds another installation by its id or its name, whether or not it has been replaced. */
  named(name: string): Installation {
    const all = [...this.installations.values()];
    const found = this.installations.get(name) ?? all.find((one) => one.name.toLowerCase() === name.toLowerCase());
    if (found) return found;
    const message = `No other computer in the backups is called "${name}".`;
    throw new AppError('not_found', message, 'Choose it from the list of computers.').because('unknown_computer');
  }

  /** Whether a version is in the backups of this installation, or of one that it has replaced. */
  isFrom({ id }: ComputerName, { part }: Pick<FileVersion, 'part'>): boolean {
    let owner = this.installationByPart.get(part);
    while (owner !== undefined && owner !== id) owner = this.successors.get(owner);
    return owner === id;
  }

  private presentIdOf(id: string): string {
    const successor = this.successors.get(id);
    return successor === undefined ? id : this.presentIdOf(successor);
  }

  /** The first claim wins, and ours come first. One that has backed up since is still in use, such as a clone's twin. */
  private noteTakeover(successor: string, id: string, time: number): void {
    const replaced = this.installations.get(id);
    const isCircular = this.presentIdOf(successor) === id;
    if (!replaced || isCircular || this.successors.has(id) || (replaced.lastBackup?.time ?? 0) > time) return;
    this.successors.set(id, successor);
  }
}

/** The ids of the installations whose parts now belong to this computer. */
export const replacedInstallations = (index: VaultIndex, here: ThisComputer): string[] =>
  new Computers(index, here).replaced.map(({ id }) => id);
