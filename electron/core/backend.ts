import { z } from 'zod';
import { type AppEvent, type MethodName, methods, type Transport } from '../../shared/api';
import { AppError, type Outcome, toProblem } from '../../shared/errors';
import type { Context } from './base/context';
import { reportFault } from './base/faults';
import type { EmitEvent, Handlers, HandlersFor } from './base/handlers';
import { Viewers } from './base/viewers';
import { startBackups } from './features/backup/app';
import { startChat } from './features/chat/app';
import { computerHandlers } from './features/computers/app';
import { startErasing } from './features/erase/app';
import { exportHandlers } from './features/export/app';
import { fileHandlers } from './features/files/app';
import { forkHandlers } from './features/fork/app';
import { historyHandlers } from './features/history/app';
import { libraryHandlers } from './features/library/app';
import { migrationHandlers } from './features/migration/app';
import { orderHandlers } from './features/order/app';
import { readerHandlers } from './features/reader/app';
import { recoveryHandlers } from './features/recovery/app';
import { startRestart } from './features/restart/app';
import { startResume } from './features/resume/app';
import { searchHandlers } from './features/search/app';
import { settingsHandlers } from './features/settings/app';
import { startSync } from './features/sync/app';
import { type ServiceOptions, startServices } from './services';

/** The whole API behind one function. Hosts carry calls and events, and add nothing. */
export interface Backend extends Transport {
  /** Lets a running change stop cleanly, then releases everything. */
  close(): Promise<void>;
}

export interface BackendOptions {
  /** Null runs on sample data alone, with no way to reach the machine's own. */
  context: Context | null;
  watch: boolean;
  /** Beside this module once it is built. */
  workerDir?: string;
}

/** The running features for one set of data, which is the machine's own or the demo's. */
interface DataSet {
  handlers: Omit<Handlers, keyof HandlersFor<'demo' | 'viewer'>>;
  close(): Promise<void>;
}

async function openData(context: Context, emit: EmitEvent, options: ServiceOptions): Promise<DataSet> {
  const services = await startServices(context, emit, options);
  const { chats, handlers: chatHandlers } = startChat(services, emit);
  const resume = startResume(services, emit, chats);
  const erasing = await startErasing(services, emit, options, (ids) => chats.forget(ids));
  const backups = startBackups(services, emit, options, erasing.afterBackup);
  const accounts = startSync(services, emit);
  const restart = startRestart(services, emit, accounts.runRules);
  const handlers = {
    ...chatHandlers,
    ...resume.handlers,
    ...restart.handlers,
    ...backups.handlers,
    ...accounts.handlers,
    ...erasing.handlers,
    ...libraryHandlers(services),
    ...computerHandlers(services),
    ...migrationHandlers(services, backups.planRestore),
    ...recoveryHandlers(services),
    ...forkHandlers(services),
    ...orderHandlers(services),
    ...historyHandlers(services),
    ...settingsHandlers(services),
    ...readerHandlers(services),
    ...fileHandlers(services),
    ...searchHandlers(services),
    ...exportHandlers(services),
  };
  return {
    handlers,
    close: async () =>
      void (await Promise.all([chats.close(), resume.close()])
        .finally(restart.close)
        .finally(accounts.close)
        .finally(erasing.close)
        .finally(backups.close)
        .finally(services.close)),
  };
}

async function openDemo(emit: EmitEvent, options: ServiceOptions): Promise<DataSet> {
  const { createDemo } = await import('./features/demo/create');
  const demo = await createDemo((await import('./features/backup/once')).backUpOnce);
  const data = await openData(demo.context, emit, options);
  return { handlers: data.handlers, close: () => data.close().finally(demo.remove) };
}

const isMethod = (name: string): name is MethodName => Object.hasOwn(methods, name);

async function dispatch(handlers: Handlers, method: string, input: unknown): Promise<unknown> {
  if (!isMethod(method))
    throw new AppError('not_found', `There is no method "${method}".`, 'Reload the page, or update the app.');
  const parsed = methods[method].input.safeParse(input ?? {});
  if (!parsed.success) {
    // A check of our own brings its own message and remedy.
    for (const issue of parsed.error.issues)
      if (issue.code === 'custom' && issue.params)
        throw new AppError('invalid_input', issue.message, issue.params.remedy);
    throw new AppError(
      'invalid_input',
      'A parameter is missing or not valid.',
      'Correct it and try again.',
      z.prettifyError(parsed.error),
    );
  }
  // TypeScript cannot tie the input to its method here. The cast is safe because that method's schema has checked it.
  return handlers[method](parsed.data as never);
}

export function createBackend({ context, watch, workerDir = import.meta.dirname }: BackendOptions): Backend {
  const options = { watch, workerDir, viewers: new Viewers() };
  const listeners = new Set<(event: AppEvent) => void>();
  const emit: EmitEvent = (name, data) => {
    for (const listener of listeners) listener({ name, data } as AppEvent);
  };
  let data = context ? openData(context, emit, options) : openDemo(emit, options);
  // Every call reports a failure to open. Until the first call, that failure must not count as unhandled.
  data.catch(() => {});

  async function switchTo(open: () => Promise<DataSet>): Promise<null> {
    const previous = data;
    const opened = previous.then(async (old) => {
      const next = await open();
      await old.close();
      return next;
    });
    data = opened.catch(() => previous);
    await opened;
    emit('app.reset', null);
    return null;
  }

  /** These outlive a switch between the demo and the machine's own data. */
  const ownHandlers: HandlersFor<'demo' | 'viewer'> = {
    'viewer.report': ({ viewer, isShown }) => {
      options.viewers.report(viewer, isShown);
      return null;
    },
    'demo.enter': () => switchTo(() => openDemo(emit, options)),
    'demo.canLeave': () => context !== null,
    'demo.leave': () => {
      if (context) return switchTo(() => openData(context, emit, options));
      throw new AppError(
        'invalid_input',
        'This app was started as a demo.',
        'Quit, and start the app in the usual way to see your own sessions.',
      ).because('started_as_demo');
    },
  };

  return {
    async call(method, input): Promise<Outcome<unknown>> {
      try {
        return { ok: true, value: await dispatch({ ...(await data).handlers, ...ownHandlers }, method, input) };
      } catch (error) {
        if (isMethod(method)) reportFault(method, error);
        return { ok: false, problem: toProblem(error) };
      }
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: () =>
      data.then(
        (open) => open.close(),
        () => {},
      ),
  };
}
