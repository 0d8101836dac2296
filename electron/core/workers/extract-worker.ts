import { extractBatch } from '../cache/extract';
import { serveCalls } from './rpc';

serveCalls(
  () => ({ extractBatch }),
  () => {},
);
