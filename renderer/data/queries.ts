import { type Query, QueryClient, useQuery } from '@tanstack/react-query';
import pLimit, { type LimitFunction } from 'p-limit';
import { useState } from 'react';
import type { Input, MethodName, Result } from '../../shared/api';
import { type Problem, toProblem } from '../../shared/errors';
import { call } from './api';

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The backend is on this computer, so it answers whether or not there is a network.
      networkMode: 'always',
      retry: false,
      refetchOnWindowFocus: false,
      refetchOnReconnect: false,
      // An answer holds until an event says otherwise: see `events.ts`.
      staleTime: Infinity,
      // A preview names a plan that can be applied once, so no answer outlives the components that show it.
      gcTime: 0,
      // Comparing thousands of sessions field by field would cost more than drawing the visible ones again.
      structuralSharing: false,
    },
  },
});

/** These are slow, and their input changes with every key or click. Only the latest input that waits is sent. */
const ONE_AT_A_TIME: Partial<Record<MethodName, LimitFunction>> = {
  'search.run': pLimit(1),
  'transfer.preview': pLimit(1),
};

/** Methods that take nothing are called with `undefined`. */
type AnyCall = <Name extends MethodName>(method: Name, input?: Input<Name>) => Promise<Result<Name>>;

const lastDurationMs = new Map<MethodName, number>();

async function timedCall<Name extends MethodName>(method: Name, input?: Input<Name>): Promise<Result<Name>> {
  const started = performance.now();
  try {
    return await (call as AnyCall)(method, input);
  } finally {
    lastDurationMs.set(method, performance.now() - started);
  }
}

export interface CallQuery<Name extends MethodName> {
  queryKey: [Name, Input<Name> | undefined];
  queryFn(context: { signal: AbortSignal }): Promise<Result<Name>>;
}

/** The key and the fetch of one call, for the uses of TanStack Query that `useCall` does not cover. */
export function callQuery<Name extends MethodName>(method: Name, input?: Input<Name>): CallQuery<Name> {
  const queue = ONE_AT_A_TIME[method];
  return {
    queryKey: [method, input],
    queryFn(context) {
      if (!queue) return timedCall(method, input);
      // Reading the signal makes TanStack Query abort it once no component wants this answer.
      const { signal } = context;
      return queue(() => {
        signal.throwIfAborted();
        return timedCall(method, input);
      });
    },
  };
}

export interface Answer<Value> {
  /** The last answer. It stays while a newer one loads, and when loading that one fails. */
  data: Value | undefined;
  problem: Problem | undefined;
  /** True while `data` answers an earlier input, which happens only with `keepPrevious`. */
  isOutdated: boolean;
  refetch(): void;
}

interface CallOptions {
  /** While false, nothing is fetched, and the answer that is already there stays. */
  enabled?: boolean;
  /** Keeps the answer to the previous input on show until the new one arrives, and also if that fails. */
  keepPrevious?: boolean;
}

type CallArguments<Name extends MethodName> =
  undefined extends Input<Name>
    ? [input?: undefined, options?: CallOptions]
    : [input: Input<Name>, options?: CallOptions];

/** The answer to a method, fetched again when the input changes by value or an event makes it stale. */
export function useCall<Name extends MethodName>(
  method: Name,
  ...[input, options]: CallArguments<Name>
): Answer<Result<Name>> {
  const { data, error, refetch } = useQuery<unknown>({
    ...callQuery(method, input as Input<Name>),
    enabled: options?.enabled,
  });
  // TanStack Query's own placeholder is dropped when the new input fails, which would leave no way back from there.
  const [previous, setPrevious] = useState<unknown>();
  if (options?.keepPrevious && data !== undefined && data !== previous) setPrevious(data);
  const isOutdated = data === undefined && previous !== undefined;
  return {
    data: (isOutdated ? previous : data) as Result<Name> | undefined,
    problem: error ? toProblem(error) : undefined,
    isOutdated,
    refetch: () => void refetch(),
  };
}

/** The present answer to a method that takes nothing, for code outside a component. */
export function cachedAnswer<Name extends MethodName>(method: Name): Result<Name> | undefined {
  return queryClient.getQueryData<Result<Name>>(callQuery(method).queryKey);
}

/** Replaces the answer to a method that takes nothing. A fetch that is under way is older, so it is dropped. */
export function setAnswer<Name extends MethodName>(method: Name, value: Result<Name>): void {
  const { queryKey } = callQuery(method);
  void queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData<unknown>(queryKey, value);
}

/** Changes part of the answer to a method that takes nothing, if there is an answer yet. */
export function updateAnswer<Name extends MethodName>(
  method: Name,
  update: (answer: Result<Name>) => Result<Name>,
): void {
  const answer = cachedAnswer(method);
  if (answer !== undefined) queryClient.setQueryData<unknown>(callQuery(method).queryKey, update(answer));
}

/** The queries that became stale while they were being fetched. */
const overtaken = new WeakSet<Query>();

/**
 * Cancelling a running fetch would starve the query during a burst of events, and joining it could miss the last
 * change. So it finishes, and one more fetch follows for all the events that came meanwhile.
 */
function invalidate(query: Query): void {
  if (query.state.fetchStatus === 'fetching') overtaken.add(query);
  else void queryClient.invalidateQueries({ predicate: (other) => other === query });
}

queryClient.getQueryCache().subscribe(({ query }) => {
  if (query.state.fetchStatus === 'idle' && overtaken.delete(query)) queueMicrotask(() => invalidate(query));
});

const lastMarkedAt = new Map<MethodName, number>();

/** Fetches again every answer to this method that is on show, whatever its input. */
export function markStale(method: MethodName): void {
  lastMarkedAt.set(method, performance.now());
  for (const query of queryClient.getQueryCache().findAll({ queryKey: [method] })) invalidate(query);
}

/** A costly method rests this many times as long as its last call took, within the two limits. */
const REST_FACTOR = 20;
const SHORTEST_REST_MS = 300;
const LONGEST_REST_MS = 10_000;

const resting = new Set<MethodName>();

/** Like `markStale`, but paced, so that a costly method leaves the backend free while transcripts keep growing. */
export function markStaleAfterRest(method: MethodName): void {
  if (resting.has(method)) return;
  resting.add(method);
  const restMs = Math.min((lastDurationMs.get(method) ?? 0) * REST_FACTOR, LONGEST_REST_MS);
  const restedMs = performance.now() - (lastMarkedAt.get(method) ?? -Infinity);
  setTimeout(
    () => {
      resting.delete(method);
      markStale(method);
    },
    Math.max(restMs - restedMs, SHORTEST_REST_MS),
  );
}
