import { tombstonesFor } from '../../library/copy-index';
import { aboutCopy, counted, type Kind } from '../kind';
import { namedIn } from '../scene';
import { contentOfSpare, recordFileIn, setAside } from '../steps';

/** A running Desktop may be about to rename it. */
const SAVING_MS = 10_000;

export const strandedTemp: Kind = {
  name: 'stranded_temp',
  headline: (count) => `${counted(count, 'session', 'is', 'are')} missing after a save that did not finish`,
  explanation: 'Claude Desktop wrote the record, but could not give it its final name, so the sidebar lacks it.',
  action: 'Review and finish',
  *detect(scene) {
    for (const profile of scene.library.profiles) {
      for (const record of profile.folder.unsaved) {
        const isSaving = scene.sight.activity.desktop !== 'stopped' && scene.context.now() - record.mtime < SAVING_MS;
        const isListed = profile.folder.records.has(record.id) || namedIn(profile).has(record.cliSessionId ?? '');
        if (
          record.damage ||
          isSaving ||
          isListed ||
          tombstonesFor(profile, record.id, [record.cliSessionId]).length > 0
        )
          continue;
        const path = recordFileIn(profile, record.id);
        const content = contentOfSpare({ record, from: record.file }, true);
        scene.explained.add(path);
        yield {
          ...aboutCopy({ profile, record }),
          cause: `Only a temporary file of its record is in ${profile.name}.`,
          remedy: 'That file is whole, and becomes the record.',
          mode: 'automatic',
          plan: () => ({
            steps: [
              { kind: 'create', role: 'record', path, content, mtime: record.mtime },
              setAside(record.file, 'other'),
            ],
          }),
        };
      }
    }
  },
};
