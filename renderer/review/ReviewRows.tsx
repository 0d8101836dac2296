import { ChevronRight, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { isSessionItem } from '../../shared/backup';
import { describeItems } from '../../shared/backup-words';
import type { ReviewItem } from '../../shared/changes';
import { withoutFilePath } from '../../shared/errors';
import { folderName, withTilde } from '../../shared/paths';
import { plural, titleOf } from '../../shared/words';
import { useOverview } from '../data/library';
import { Button } from '../ui/Button';
import { shortDate } from '../ui/dates';
import { Tick } from '../ui/Tick';
import { type Destination, ProjectMenu } from './ProjectMenu';
import type { ReviewRow, SkipAction, SkippedEntry } from './rows';
import { isTicked, tickState, withItem, withProjects } from './ticks';
import type { ReviewControls } from './useReview';

interface ProjectRowProps {
  row: ReviewRow & { kind: 'project' };
  destination: Destination | undefined;
  controls: ReviewControls;
  onToggle(): void;
}

interface SectionRowProps {
  row: ReviewRow & { kind: 'section' };
  onToggle(): void;
}

const FILES_IN_TOOLTIP = 8;
const CHANGE_WORDS = { create: 'Creates', replace: 'Replaces', set_aside: 'Sets aside' };

function SkipActionButton({ action }: { action: SkipAction | undefined }): ReactNode {
  return (
    action && (
      <Button look="link" onClick={action.run}>
        {action.label}
      </Button>
    )
  );
}

export function ProjectRow({ row, destination, controls: { ticks, setTicks }, onToggle }: ProjectRowProps): ReactNode {
  const { homeDir } = useOverview();
  const { project, items, isOpen } = row;
  const fallbackName = items.some(isSessionItem) ? 'No project' : 'Other files';
  const name = project === null ? fallbackName : folderName(project);
  const warningCount = items.filter(({ notes }) => notes.some(({ tone }) => tone === 'warning')).length;
  return (
    <>
      <Tick
        label={`All of ${name}`}
        state={tickState(ticks, items)}
        onChange={(ticked) => setTicks(withProjects(ticks, items, ticked))}
      />
      <button type="button" className="row grow" aria-expanded={isOpen} onClick={onToggle}>
        <strong>{name}</strong>
        <span className="faint clip grow">{project && withTilde(project, homeDir)}</span>
        {warningCount > 0 && !isOpen && <span className="faint warn">{plural(warningCount, 'warning')}</span>}
        <span className="faint">{describeItems(items)}</span>
        <ChevronRight className="chevron" />
      </button>
      {destination && project !== null && <ProjectMenu project={project} destination={destination} />}
    </>
  );
}

export function ItemRow({ item, controls }: { item: ReviewItem; controls: ReviewControls }): ReactNode {
  const { ticks, setTicks } = controls;
  const notes = item.notes.map(({ text }) => text).join(' · ');
  const isWarning = item.notes[0]?.tone === 'warning';
  const files = item.files.slice(0, FILES_IN_TOOLTIP).map(({ change, path }) => `${CHANGE_WORDS[change]} ${path}`);
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: Tick is the input
    <label className="row grow review-item">
      <Tick
        label={titleOf(item)}
        state={isTicked(ticks, item)}
        onChange={(ticked) => setTicks(withItem(ticks, item, ticked))}
      />
      <span className="clip review-title" title={files.join('\n')}>
        {titleOf(item)}
      </span>
      <span className={`row faint review-notes ${isWarning ? 'warn' : ''}`} title={notes}>
        {isWarning && <TriangleAlert />}
        <span className="clip">{item.notes.map(({ text }) => withoutFilePath(text)).join(' · ')}</span>
      </span>
      {item.lastActivity !== null && <span className="faint review-date">{shortDate(item.lastActivity)}</span>}
    </label>
  );
}

export function SectionRow({ row: { section, isOpen }, onToggle }: SectionRowProps): ReactNode {
  return (
    <>
      <button type="button" className="row grow review-section" aria-expanded={isOpen} onClick={onToggle}>
        <ChevronRight className="chevron" />
        <span className="grow">
          <strong>{section.heading}</strong>{' '}
          <span className="soft review-why" title={section.why}>
            {section.why}
          </span>
        </span>
      </button>
      <SkipActionButton action={section.action} />
    </>
  );
}

export function SkippedRow({ entry }: { entry: SkippedEntry }): ReactNode {
  return (
    <div className="row grow review-item">
      <span className="clip review-title">{entry.title}</span>
      <span className="faint review-notes" title={entry.detail}>
        <span className="review-why">{withoutFilePath(entry.detail ?? '')}</span>
      </span>
      <SkipActionButton action={entry.action} />
    </div>
  );
}
