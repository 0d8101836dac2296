import { plural } from '../../../../shared/words';
import { aboutSession, type Kind } from '../kind';
import { sparesOf } from '../spares';
import { placeOf } from '../steps';

export const damagedTranscript: Kind = {
  name: 'damaged_transcript',
  headline: (count) => `Claude has forgotten the start of ${plural(count, 'conversation')}`,
  explanation:
    'A line of the transcript is lost, as after a power cut, and a resume silently drops every turn before it.',
  action: 'Review and mend',
  async *detect(scene) {
    for (const file of [...scene.library.transcripts.values()].flat()) {
      const { hasDamage, hasLooseLink } = scene.summaryOf(file);
      const session = (hasDamage || hasLooseLink) && scene.sessionOf(file.id);
      // Only the current transcript is ever resumed, and only one that runs here.
      if (!session || session.view.cliSessionId !== file.id || session.view.transcript !== 'found') continue;
      if (scene.explained.has(file.path) || scene.isLive(file.id)) continue;
      const from = { path: file.path, stamp: file.stamp };
      const gaps = await scene.memo
        .get(`gaps ${from.path} ${from.stamp}`, () => scene.services.workers.query('gaps', from.path))
        .catch(() => []);
      if (!gaps[0]) continue;
      const cause = `One of its lines is lost, so a resume would forget ${plural(gaps[0].forgotten, 'earlier message')}.`;
      const about = { ...aboutSession(session), place: file.path, cause, mode: 'automatic' } as const;
      const [spare] = sparesOf(scene, file.id, file.claudeCodeDir);
      if (spare && (await scene.compare(spare.file, file).catch(() => null)) === 'ahead') {
        const remedy = `The whole transcript comes back from ${spare.source}.`;
        yield { ...about, remedy, plan: async () => ({ steps: await spare.stepsTo(placeOf(file), file) }) };
        continue;
      }
      const content = {
        kind: 'copy',
        from,
        append: gaps.map(({ line }) => `${JSON.stringify(line)}\n`).join(''),
      } as const;
      yield {
        ...about,
        remedy: 'A line that bridges the gap is added at the end. Nothing else changes.',
        plan: () => ({ steps: [{ kind: 'replace', role: 'transcript', transcriptId: file.id, ...from, content }] }),
      };
    }
  },
};
