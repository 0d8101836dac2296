import type { Activity } from './live';
import { nothing, takes } from './method';

export const resumeMethods = {
  'activity.get': takes(nothing).gives<Activity>(),
};

export interface ResumeEvents {
  'activity.changed': Activity;
}
