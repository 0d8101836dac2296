import { type ComputerView, countsHereAs, isOnComputer, THIS_COMPUTER } from '../../../../shared/computers';
import type { SessionView } from '../../../../shared/library';
import type { HandlersFor } from '../../base/handlers';
import { newerTurnsOf } from '../../claude-cli/newer-turns';
import { resumeTargetOf } from '../../claude-cli/target';
import { readSettings, type Settings, updateSettings } from '../../formats/settings/store';
import { readVaultState } from '../../formats/vault/installation';
import type { Installation } from '../../model/library/computers';
import type { Services } from '../../services';

type ComputerSettings = NonNullable<Settings['computers']>;

export function computerHandlers(services: Services): HandlersFor<'computers'> {
  const { context, store } = services;

  async function save(change: (computers: ComputerSettings) => void): Promise<null> {
    await updateSettings(context.dataDir, (settings) => {
      settings.computers ??= {};
      change(settings.computers);
    });
    await store.reloadSettings();
    return null;
  }

  async function list(): Promise<ComputerView[]> {
    await store.withVaultAsItIs();
    const { library, sessions } = await services.sessions.withLibrary();
    const { computers } = library.vault();
    const marks = readSettings(context.dataDir).settings.computers?.replaced ?? {};
    const count = (test: (view: SessionView) => boolean): number => sessions.filter(({ view }) => test(view)).length;
    const viewOf = (
      { id, name, lastBackup, isIncomplete }: Installation,
      replaced: ComputerView['replaced'],
    ): ComputerView => ({
      id,
      name,
      thisComputer: false,
      sessions: count((view) => isOnComputer(view, id)),
      offloadedSessions: 0,
      lostSessions: count(({ backupOnly }) => backupOnly?.kind === 'lost_elsewhere' && backupOnly.computer.id === id),
      lastBackup: lastBackup?.time ?? null,
      replaced,
      isIncomplete,
    });
    const lastOwn = computers.lastOwnBackup;
    // A backup that found nothing new leaves no trace in the vault, but this computer remembers it.
    const { checkedAt } = readVaultState(context.dataDir, library.vaultDir);
    const here: ComputerView = {
      id: THIS_COMPUTER,
      name: library.thisComputer.name,
      thisComputer: true,
      sessions: count((view) => countsHereAs(view) === 'present'),
      offloadedSessions: count((view) => countsHereAs(view) === 'offloaded'),
      lostSessions: count((view) => countsHereAs(view) === 'lost'),
      lastBackup: lastOwn || !library.canOpenVault ? (checkedAt ?? lastOwn?.time ?? null) : null,
      replaced: 'no',
      isIncomplete: false,
    };
    return [
      here,
      ...computers.others.map((other) => viewOf(other, other.id in marks ? 'lapsed' : 'no')),
      ...computers.replaced.filter(({ id }) => id in marks).map((former) => viewOf(former, 'yes')),
    ];
  }

  return {
    'computers.list': list,
    'computers.rename': ({ name }) => save((computers) => Object.assign(computers, { name })),
    'computers.setReplaced': async ({ computer, replaced }) => {
      const { id, lastBackup } = (await store.withVaultAsItIs()).vault().computers.named(computer);
      return save((computers) => {
        computers.replaced ??= {};
        // Its clock may have been ahead of ours, and its last backup must not count as made since.
        if (replaced) computers.replaced[id] = Math.max(context.now(), lastBackup?.time ?? 0);
        else delete computers.replaced[id];
      });
    },
    'computers.locate': async ({ session }) => {
      await store.withVaultAsItIs();
      const target = await resumeTargetOf(services, session);
      const { id, backupOnly } = target.view;
      return { id, backupOnly, newerTurns: await newerTurnsOf(services, target) };
    },
  };
}
