export type DesktopState = 'running' | 'stopped' | 'unknown';

export interface LiveSession {
  pid: number;
  sessionId: string;
  status: string;
}

export interface Activity {
  desktop: DesktopState;
  live: LiveSession[];
}
