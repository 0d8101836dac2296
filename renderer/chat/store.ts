import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { ChatView, Fate } from '../../shared/chat';
import type { SessionView } from '../../shared/library';
import type { PermissionMode, RunRequest } from '../../shared/resume';
import { call, onEvent, useConnection } from '../host/api';
import { showFailure } from '../ui/toasts';

export const COMPOSER_ID = 'composer';
/** The key of the draft that has no session yet. */
export const NEW_SESSION = '';

export interface Draft {
  text: string;
  model?: string;
  permissionMode: PermissionMode;
  afterTurn: boolean;
  /** For the next process only. */
  options?: Partial<Pick<RunRequest, 'fork' | 'cwd' | 'name' | 'effort'>>;
}

const EMPTY: Draft = { text: '', permissionMode: 'default', afterTurn: false };

/** By session. Only the text outlives the window. */
const useDrafts = create<Record<string, Draft>>()(
  persist(() => ({}), {
    name: 'drafts',
    partialize: (drafts) =>
      Object.fromEntries(
        Object.entries<Draft>(drafts).flatMap(([id, { text }]) => (text ? [[id, { ...EMPTY, text }]] : [])),
      ),
  }),
);

export const draftOf = (key: string): Draft => useDrafts.getState()[key] ?? EMPTY;
export const useDraft = (key: string): Draft => useDrafts((drafts) => drafts[key] ?? EMPTY);

export function editDraft(key: string, change: Partial<Draft>): void {
  try {
    useDrafts.setState({ [key]: { ...draftOf(key), ...change } });
  } catch {
    // The browser's storage is full. The draft is in memory all the same.
  }
}

interface ChatState {
  /** The oldest first. */
  chats: Record<string, ChatView>;
  /** By chat: the session that it was started from, until its own is in the list. */
  origins: Record<string, string | undefined>;
}

export const useChat = create<ChatState>(() => ({ chats: {}, origins: {} }));

export function takeChat(chat: ChatView): void {
  useChat.setState(({ chats }) =>
    chat.revision > (chats[chat.id]?.revision ?? -1) ? { chats: { ...chats, [chat.id]: chat } } : {},
  );
}

export const setOrigin = (chat: string, session: string | undefined): void =>
  useChat.setState(({ origins }) => ({ origins: { ...origins, [chat]: session } }));

export function chatsOf({ chats, origins }: ChatState, { id, cliSessionId }: SessionView): ChatView[] {
  return Object.values(chats).filter((chat) => chat.sessionId === cliSessionId || origins[chat.id] === id);
}

export const useChatOf = (session: SessionView): ChatView | undefined =>
  useChat((state) => chatsOf(state, session).at(-1));

export const FATE_WORDS: Record<Fate, string> = {
  held: 'waits for this turn to end',
  queued: 'queued',
  folded: 'folded into the running turn',
  own_turn: 'run as its own turn',
  discarded: 'discarded: Claude never saw it',
  unknown: 'unknown whether Claude saw it',
};

/** What became of a message that was sent from here during a turn. */
export function useFateWords(id: string | undefined): string | undefined {
  return useChat(({ chats }) => {
    const sent = Object.values(chats)
      .flatMap(({ entries }) => entries)
      .find((entry) => entry.id === id && entry.sentMidTurn);
    return sent?.fate && FATE_WORDS[sent.fate];
  });
}

export const focusComposer = (): void => document.getElementById(COMPOSER_ID)?.focus();

export function followChats(): () => void {
  const load = (): void =>
    void call('chat.list').then((chats) => {
      for (const chat of chats) takeChat(chat);
    }, showFailure);
  load();
  const stops = [
    onEvent('chat.changed', takeChat),
    useConnection.subscribe(({ state }, before) => state === 'open' && before.state === 'lost' && load()),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
