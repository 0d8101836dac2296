import { type ReactNode, useState } from 'react';
import { FRESH_START_LOSES, type SettingsDamage, type SettingsSource } from '../../../shared/settings';
import { plural } from '../../../shared/words';
import { call } from '../../data/api';
import { useSettings } from '../../data/library';
import { markStale } from '../../data/queries';
import { Button } from '../../ui/Button';
import { Details } from '../../ui/Details';
import { Dialog } from '../../ui/Dialog';
import { dateAndTime } from '../../ui/dates';
import { Notice, ProblemNotice } from '../../ui/Notice';
import { wordsOf } from '../../ui/problem-words';
import { showDone, showFailure } from '../../ui/toasts';

function repair(from: SettingsSource): void {
  const done = from === 'fresh' ? 'Started afresh. No project is excluded now.' : 'Your settings are back.';
  call('settings.repair', { from }).then(() => {
    markStale('resume.settings');
    showDone(done);
  }, showFailure);
}

function RepairDialog({ damage, onClose }: { damage: SettingsDamage; onClose(): void }): ReactNode {
  const { lastGood, problem } = damage;
  return (
    <Dialog title="Fix your settings" onClose={onClose}>
      <div className="page-body">
        <p>
          {lastGood
            ? `There is a good copy from ${dateAndTime(lastGood.savedAt)}, with ${lastGood.exclusions > 0 ? plural(lastGood.exclusions, 'excluded project') : 'no excluded projects'}.`
            : 'There is no good copy of your settings.'}{' '}
          The damaged file will be kept.
        </p>
        <Notice tone="warn">{FRESH_START_LOSES}</Notice>
        <Details lines={wordsOf(problem).details} />
      </div>
      <div className="dialog-foot row">
        <Button onClick={onClose}>Cancel</Button>
        <Button onClick={() => repair('fresh')}>Start afresh</Button>
        {lastGood && (
          <Button look="primary" onClick={() => repair('last_good')}>
            Use the good copy
          </Button>
        )}
      </div>
    </Dialog>
  );
}

function RepairOffer({ damage }: { damage: SettingsDamage }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Notice
        banner
        tone="bad"
        actions={
          <Button look="link" onClick={() => setIsOpen(true)}>
            Fix settings…
          </Button>
        }
      >
        Your settings cannot be read. Nothing is copied between accounts or backed up until they are fixed.
      </Notice>
      {isOpen && <RepairDialog damage={damage} onClose={() => setIsOpen(false)} />}
    </>
  );
}

export function DamagedSettingsBanner(): ReactNode {
  const { damage } = useSettings();
  if (!damage) return null;
  // Settings from a newer release are not damaged, and must not be replaced.
  if (damage.problem.reason !== 'settings_unreadable') return <ProblemNotice banner problem={damage.problem} />;
  return <RepairOffer damage={damage} />;
}
