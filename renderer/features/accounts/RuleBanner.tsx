import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RuleStatus } from '../../../shared/accounts';
import { plural, titleOf } from '../../../shared/words';
import { signedInProfile, useOverview } from '../../data/library';
import { openSettings, useNavigation } from '../../data/navigation';
import { Button, IconButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { wordsOf } from '../../ui/problem-words';
import { openRuleDialog, useRules } from './store';

interface RuleAlert {
  text: string;
  action: string;
  run(): void;
}

function alertsOf(rule: RuleStatus, signedInKey: string | undefined): RuleAlert[] {
  const { fromName, toName, conflicts, waiting, problem } = rule;
  const nameSessions = (rows: RuleStatus['waiting']): string =>
    rows.length === 1 && rows[0] ? `“${titleOf(rows[0])}”` : plural(rows.length, 'session');
  const alerts: RuleAlert[] = [];
  if (problem) {
    const text = `Auto-sync from ${fromName} to ${toName} is held up. ${wordsOf(problem).message}`;
    alerts.push({ text, action: 'Open Settings', run: () => openSettings('accounts') });
  }
  if (conflicts.length > 0) {
    const text = `${nameSessions(conflicts)} ${conflicts.length === 1 ? 'was' : 'were'} continued in both ${[fromName, toName].sort().join(' and ')}.`;
    alerts.push({ text, action: 'Keep both…', run: () => openRuleDialog('conflicts', rule) });
  }
  // An older copy matters only in the profile that Desktop shows, where continuing it would make a conflict.
  if (waiting.length > 0 && rule.to === signedInKey) {
    const text = `${toName} has an older copy of ${nameSessions(waiting)} until Claude Desktop has quit.`;
    alerts.push({ text, action: 'Update now…', run: () => openRuleDialog('waiting', rule) });
  }
  return alerts;
}

export function RuleBanner(): ReactNode {
  const signedInKey = signedInProfile(useOverview())?.key;
  const rules = useRules();
  // The Accounts page says the same, with the same buttons.
  const isOnItsPage = useNavigation(
    ({ screen, settingsSection }) => screen === 'settings' && settingsSection === 'accounts',
  );
  const [dismissed, setDismissed] = useState<string[]>([]);
  const alert = rules.flatMap((rule) => alertsOf(rule, signedInKey)).find(({ text }) => !dismissed.includes(text));
  if (!alert || isOnItsPage) return null;
  const actions = (
    <>
      <Button look="link" onClick={alert.run}>
        {alert.action}
      </Button>
      <IconButton icon={X} label="Dismiss" onClick={() => setDismissed([...dismissed, alert.text])} />
    </>
  );
  return (
    <Notice banner tone="warn" actions={actions}>
      {alert.text}
    </Notice>
  );
}
