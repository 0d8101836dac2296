import { z } from 'zod';
import type { ApplyResult, History, Progress, Receipt, ReceiptSummary, UndoPreview } from './changes';
import type { Outcome } from './errors';
import type { Activity, Overview, RecordRow, SessionView, WatchState } from './library';
import { type FolderListing, type SettingsView, themeSchema } from './settings';
import { type TransferPreview, transferRequestSchema } from './transfer';

interface Method<Schema extends z.ZodType, Result> {
  input: Schema;
  /** Never set: it carries the type. */
  result?: Result;
}

const takes = <Schema extends z.ZodType>(input: Schema) => ({
  gives: <Result>(): Method<Schema, Result> => ({ input }),
});

const nothing = z.object({}).default({});
const text = z.string().min(1);
const receiptOrLast = text.optional();

/** Every call that the window, the browser and the command line can make. */
export const methods = {
  'library.overview': takes(nothing).gives<Overview>(),
  'library.sessions': takes(nothing).gives<SessionView[]>(),
  'library.records': takes(z.object({ profile: text.optional() })).gives<RecordRow[]>(),
  /** Fails with `not_found` when there is no Desktop data at all. */
  'library.profiles': takes(nothing).gives<Overview>(),
  'library.watchState': takes(nothing).gives<WatchState>(),
  'activity.get': takes(nothing).gives<Activity>(),

  'transfer.preview': takes(transferRequestSchema).gives<TransferPreview>(),
  /** Plans and applies under one lock, for callers with no review in between. */
  'transfer.run': takes(transferRequestSchema).gives<{ preview: TransferPreview; receipt: Receipt | null }>(),
  'undo.preview': takes(z.object({ receipt: receiptOrLast })).gives<UndoPreview>(),
  'undo.run': takes(z.object({ receipt: receiptOrLast })).gives<{ preview: UndoPreview; receipt: Receipt | null }>(),
  /** Waits for Desktop to quit first when an item needs that. */
  'plan.apply': takes(z.object({ planId: text, items: z.array(text) })).gives<ApplyResult>(),
  'plan.cancel': takes(z.object({ planId: text })).gives<null>(),
  'history.list': takes(nothing).gives<History>(),
  'history.receipt': takes(z.object({ receipt: text })).gives<Receipt>(),
  /** Interrupted changes that this start has settled. */
  'history.recovered': takes(nothing).gives<ReceiptSummary[]>(),

  'settings.get': takes(nothing).gives<SettingsView>(),
  'settings.setTheme': takes(z.object({ theme: themeSchema })).gives<null>(),
  'settings.addFolder': takes(z.object({ path: text })).gives<null>(),
  'settings.removeFolder': takes(z.object({ path: text })).gives<null>(),
  'settings.pairFolder': takes(z.object({ path: text, claudeCodeDir: text.nullable() })).gives<null>(),
  'profile.setNickname': takes(z.object({ profileId: text, nickname: z.string().max(60) })).gives<null>(),
  'profile.confirmSignedIn': takes(z.object({ profileId: text })).gives<null>(),
  'folders.browse': takes(z.object({ path: text.optional() })).gives<FolderListing>(),

  'demo.enter': takes(nothing).gives<null>(),
  'demo.leave': takes(nothing).gives<null>(),
  /** False when the app was started as a demo, and so has no real data to go back to. */
  'demo.canLeave': takes(nothing).gives<boolean>(),
};

export interface Events {
  'library.changed': null;
  'history.changed': null;
  'activity.changed': Activity;
  'watch.changed': WatchState;
  'plan.progress': Progress;
  /** Another data set is behind the API now (the demo, or the way back): start over. */
  'app.reset': null;
}

export type MethodName = keyof typeof methods;
export type Input<Name extends MethodName> = z.input<(typeof methods)[Name]['input']>;
export type ParsedInput<Name extends MethodName> = z.output<(typeof methods)[Name]['input']>;
export type Result<Name extends MethodName> = Exclude<(typeof methods)[Name]['result'], undefined>;
export type AppEvent = { [Name in keyof Events]: { name: Name; data: Events[Name] } }[keyof Events];

/** The untyped wire that every host provides. */
export interface Transport {
  call(method: string, input: unknown): Promise<Outcome<unknown>>;
  subscribe(listener: (event: AppEvent) => void): () => void;
}
