import { runJob } from '../backup/jobs';
import { serveCalls } from './rpc';

serveCalls(
  () => ({ runJob }),
  () => {},
);
