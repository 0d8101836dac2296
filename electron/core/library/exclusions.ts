import { isWithin } from '../../../shared/paths';
import type { Library } from './model';

/** Whether a saved rule keeps this project, or a folder above it, out of the profile `ACCOUNT/ORG`. */
export function isKeptOut(
  { exclusions }: Pick<Library, 'exclusions'>,
  profileKey: string,
  project: string | null,
): boolean {
  return project !== null && exclusions.some((rule) => rule.profile === profileKey && isWithin(project, rule.project));
}
