import type { resumeMethods } from '../../../shared/resume-api';
import type { Emit, Handlers } from '../handlers';
import type { Services } from '../services';

export interface ResumeFeature {
  handlers: Pick<Handlers, keyof typeof resumeMethods>;
  close(): Promise<void>;
}

export function startResume({ activity }: Services, _emit: Emit): ResumeFeature {
  return { handlers: { 'activity.get': () => activity.check() }, close: async () => {} };
}
