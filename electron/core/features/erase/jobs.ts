import type { VaultLocation } from '../../formats/vault/location';
import type { EraseJob } from './carry-out';
import type { SurveyJob } from './survey';

/** Each is loaded on demand, so that the worker does not load the index and the journal for a backup. */
export const ERASE_JOBS = {
  surveyErasure: async (job: SurveyJob) => (await import('./survey')).surveyErasure(job),
  isAway: async (location: VaultLocation) => (await import('./away')).isAway(location),
  erase: async (job: EraseJob) => (await import('./carry-out')).carryOutErasure(job),
  eraseLatePrompts: async (location: VaultLocation) => (await import('./late-prompts')).eraseLatePrompts(location),
};

export type EraseJobs = typeof ERASE_JOBS;
